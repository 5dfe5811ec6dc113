// Where a replay stands, and the clock that moves it on. It knows nothing of the page.

import { beatsOf } from "./beats.js";

const PAUSE_MS = 1100;
const MS_PER_CHARACTER = 40; // about 250 words a minute
const LONGEST_MS = 15000;

function readingTime({ lines }) {
  const { length } = lines.flatMap((line) => [line.text, ...line.details]).join("");
  return Math.min(PAUSE_MS + length * MS_PER_CHARACTER, LONGEST_MS);
}

export class Player extends EventTarget {
  position = 0;
  playing = false;
  speed = 1;
  only = null; // the thread that is followed alone
  #timer;
  #ranOut = false; // it stopped for want of beats, and not because the viewer asked
  #passed = new Set(); // a live run grows in every thread, and catching up with it leaves these beats out

  constructor(replay) {
    super();
    this.replay = replay;
    this.#arrange();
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

  /** Call `show` now, and whenever what `pick` gives has changed. */
  track(pick, show) {
    let shown = Symbol("nothing yet");
    this.watch(() => {
      if (pick() !== shown) show((shown = pick()));
    });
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

  /** Go to the next (1) or the last (-1) beat that passes `test`. */
  skip(direction, test) {
    const index = this.beats[direction > 0 ? "findIndex" : "findLastIndex"](
      (beat, position) => Math.sign(position - this.position) === direction && test(beat),
    );
    if (index >= 0) this.hold(index);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.#go(this.position);
  }

  seek(position) {
    if (position !== this.position) this.#passed.clear();
    this.#ranOut = false;
    this.#go(position);
  }

  /** Play one thread alone, or all of them with `null`. */
  follow(thread, id = this.beat.id) {
    this.only = this.replay.scenes.some((scene) => scene.thread === thread) ? thread : null;
    this.#arrange();
    this.seek(this.#find(id));
  }

  /** Take a later replay of the same run, and keep the viewer's place. */
  renew(replay) {
    const { beats, beat, position } = this;
    this.replay = replay;
    this.#arrange();
    if (this.#ranOut) {
      this.#passed = new Set(beats.map(({ id }) => id));
      this.playing = true;
      this.#ranOut = false;
      this.#go(this.#next());
    } else if (beat.turn.kind === "end") {
      this.#go(this.last);
    } else {
      const kept = this.#find(beat.id);
      // The clock runs on, or a run that writes often would hold the replay at one line.
      this.position = kept < 0 ? Math.min(position, this.last) : kept;
      this.dispatchEvent(new Event("change"));
    }
  }

  #arrange() {
    this.beats = beatsOf(this.replay.scenes.filter(({ thread }) => this.only === null || thread === this.only));
  }

  #find(id) {
    return this.beats.findIndex((beat) => beat.id === id);
  }

  #next() {
    if (!this.#passed.size) return this.position + 1;
    const fresh = this.beats.findIndex(({ id }) => !this.#passed.has(id));
    return fresh < 0 ? this.last : fresh;
  }

  #advance() {
    if (this.#passed.size) this.#passed.add(this.beat.id);
    this.#go(this.#next());
  }

  #go(position) {
    clearTimeout(this.#timer);
    this.position = Math.max(0, Math.min(position, this.last));
    if (this.playing && this.position === this.last) [this.playing, this.#ranOut] = [false, true];
    if (this.playing) this.#timer = setTimeout(() => this.#advance(), readingTime(this.beat) / this.speed);
    this.dispatchEvent(new Event("change"));
  }
}
