// A right answer to starter.js: ticklab --mark 'node answer.js'
"use strict";

const DT = 1 / 60;
const MAX_STEPS = 5;

let accumulator = 0;
/** @type {number | null} */
let last = null;

/** @param {number} now the clock in seconds
 * @param {number} scale the timescale, which is 0 while paused */
function frame(now, scale) {
  if (last !== null) {
    accumulator += (now - last) * scale; // The timescale and the pause act here, never on dt.
  }
  last = now;
  const cap = MAX_STEPS * Math.max(1, Math.ceil(scale)); // Fast-forward is no overload.
  for (let steps = 0; steps < cap && accumulator >= DT; steps++) {
    console.log(`update ${DT}`);
    accumulator -= DT;
  }
  accumulator %= DT; // At the cap, whole steps are dropped: catching up would only be slower.
  console.log(`render ${accumulator / DT}`);
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [now, scale] = line.split(" ").map(Number);
  frame(now, scale);
});
