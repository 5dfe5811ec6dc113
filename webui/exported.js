// Where an exported replay starts. It has one page, and no address to choose it by.

import { get } from "./api.js";
import { replayPage } from "./replay.js";

replayPage(document.body, await get(`api/runs/${encodeURIComponent(document.body.dataset.run)}`));
