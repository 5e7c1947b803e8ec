// Write the loop, and have it marked: ticklab --mark 'node starter.js'
// Watch it beside the right one: ticklab track --loop 'node starter.js'
"use strict";

const DT = 1 / 60;

/** Moves the world on by one step.
 * @param {number} dt its length in seconds */
function update(dt) {
  console.log(`update ${dt}`);
}

/** Ends the frame.
 * @param {number} alpha where to draw between the last two states: 0 is the older, 1 the newer */
function render(alpha) {
  console.log(`render ${alpha}`);
}

/** Called for each frame, and first with the clock at the start.
 * @param {number} _now the clock in seconds
 * @param {number} _scale the timescale, which is 0 while paused */
function frame(_now, _scale) {
  // Your loop goes here. This one moves the world once a frame: what does that do at 144 fps?
  update(DT);
  render(1);
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [now, scale] = line.split(" ").map(Number);
  frame(now, scale);
});
