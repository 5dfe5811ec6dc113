// Where a replay stands, and the clock that moves it on. It knows nothing of the page.

const PAUSE_MS = 1400;
const MS_PER_CHARACTER = 40; // about 250 words a minute
const LONGEST_MS = 15000;

/** A beat is one position of the slider: one line of an agent's turn, or the whole of a turn of code. */
function beatsOf(scenes) {
  return scenes.flatMap((scene) =>
    scene.turns.flatMap((turn) => {
      const parts = turn.agent !== null && turn.lines.length ? turn.lines.map((line) => [line]) : [turn.lines];
      return parts.map((lines, part) => ({ scene, turn, lines, part, parts: parts.length }));
    }),
  );
}

function readingTime({ lines }) {
  const { length } = lines.flatMap((line) => [line.text, ...line.details]).join("");
  return Math.min(PAUSE_MS + length * MS_PER_CHARACTER, LONGEST_MS);
}

export class Player extends EventTarget {
  position = 0;
  playing = false;
  speed = 1;
  #timer;

  constructor(scenes) {
    super();
    this.beats = beatsOf(scenes);
  }

  get beat() {
    return this.beats[this.position];
  }

  get last() {
    return this.beats.length - 1;
  }

  /** Call `show` now, and after each change. */
  watch(show) {
    this.addEventListener("change", show);
    show();
  }

  toggle() {
    this.playing = !this.playing;
    this.seek(this.playing && this.position === this.last ? 0 : this.position);
  }

  /** Go to a position and stay there. */
  hold(position) {
    this.playing = false;
    this.seek(position);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.seek(this.position);
  }

  seek(position) {
    clearTimeout(this.#timer);
    this.position = Math.max(0, Math.min(position, this.last));
    this.playing &&= this.position < this.last;
    if (this.playing) this.#timer = setTimeout(() => this.seek(this.position + 1), readingTime(this.beat) / this.speed);
    this.dispatchEvent(new Event("change"));
  }
}
