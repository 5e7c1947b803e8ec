// Runs an unchanged browser game on ticklab's clock and keys, and reports values:
//
//   ticklab --game 'node drive.js index.html player.x score' --keys 1s=right:2s,4s=fire:200ms
//
// ticklab-game(7) describes the arguments. Part 1 is the driver: main() plays a frame for each line
// of input, with the sections on time, keys and expressions. Part 2 is the browser that the game
// sees, which draws and downloads nothing. Look there only if your game lacks something.
"use strict";

const START = 16; // the clock's first reading in ms, since many games take 0 for "no frame yet"
const EPOCH = Date.UTC(2024, 0, 1);
const [WIDTH, HEIGHT] = [1280, 720];

// The game shares these globals, and may well declare a Map or an Event of its own.
const window = global;
const { process, Buffer, Date: RealDate, Event, Map, Set, URL, setImmediate } = window;
let fs, vm, inspector; // main() imports these, which works in a script and in a module.
let page; // the URL of the game

const noted = new Set();
/** @param {string} text what to tell the user, once */
function note(text) {
  if (!noted.has(text)) process.stderr.write(`drive.js: ${text}\n`);
  noted.add(text);
}

/** @param {string} text @returns {never} */
function fail(text) {
  note(text);
  process.exit(2);
}

/** Object.assign, even over read-only properties. @type {<T>(object: T, more: object) => T} */
const define = (object, more) =>
  Object.defineProperties(object, Object.getOwnPropertyDescriptors(more));

// ==== Part 1: the driver ====

/** @returns {Promise<never>} */
async function main() {
  [fs, vm] = [await import("fs"), await import("vm")];
  if (!vm.SourceTextModule) { // Modules need a flag, so start again with it.
    const { spawnSync } = await import("child_process");
    const words = ["--experimental-vm-modules", "--no-warnings", ...process.argv.slice(1)];
    process.exit(spawnSync(process.execPath, words, { stdio: "inherit" }).status ?? 1);
  }
  const readline = await import("readline");
  inspector = new (await import("inspector")).Session();
  inspector.connect();

  const words = process.argv.slice(2), keysOf = takeButtons(words);
  if (words.length < 2) fail("usage: node drive.js [BUTTON=KEY,... ...] GAME EXPRESSION...");
  const expressions = words.slice(1).map(compileExpression);
  page = (await import("url")).pathToFileURL(words[0]);
  openWindow();
  await loadPage();

  let last, nanoseconds = 0, wasDown = [];
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [now, scale, ...buttons] = line.trim().split(/\s+/);
    if (!Number.isFinite(now * scale)) fail(`expected "NOW SCALE [BUTTON...]", not "${line}"`);
    const down = buttons.flatMap((button) => keysOf.get(button));
    for (const key of new Set([...keysOf.values()].flat())) {
      if (down.includes(key) !== wasDown.includes(key)) await press(key, down.includes(key));
    }
    nanoseconds += Math.round((now - (last ?? now)) * 1e9) * scale;
    await runTimers(START + nanoseconds / 1e6);
    await runFrameCallbacks();
    const values = expressions.map((lineOf) => lineOf()).join("");
    process.stdout.write(`${last === undefined ? "keys\n" : ""}${values}render 0\n`);
    if (copiedThisFrame.size) askDebugger("releaseObjectGroup");
    copiedThisFrame.clear();
    [last, wasDown] = [now, down];
  }
  process.exit(0);
}

/** @type {(words: string[]) => Map<string, string[]>} Takes BUTTON=KEY,... off the front. */
function takeButtons(words) {
  const keysOf = new Map([["left", ["left"]], ["right", ["right"]], ["up", ["up"]],
    ["down", ["down"]], ["fire", ["space"]]]);
  while (/^\w+=/.test(words[0])) {
    const [, button, keys] = /^(\w+)=(.*)/.exec(words.shift());
    if (!keysOf.has(button.toLowerCase())) {
      fail(`no button is called "${button}": use ${[...keysOf.keys()].join(" ")}`);
    }
    keysOf.set(button.toLowerCase(), keys.split(","));
  }
  for (const key of [...keysOf.values()].flat()) {
    if (KEYS[key.toLowerCase()] || /^(mouse$|[#.].)/.test(key)) continue;
    fail(`no key is called "${key}": use mouse, #ID, or one of ${Object.keys(KEYS).join(" ")}`);
  }
  return keysOf;
}

// ---- Time ----

let clock = START; // in ms
let ended = false; // The game has reloaded its page, so none of it runs any more.
let lastId = 0; // of a timer or a frame callback
let timerDepth = 0; // how many timers have set each other, down to the one that is running
const timers = new Map(), frameCallbacks = new Map(); // by id

/** @type {() => string} */
const moment = () => `${((clock - START) / 1000).toFixed(3)} s`;
/** @type {() => Promise<void>} */
const runPromises = () => new Promise(setImmediate);

/** Browsers count whole milliseconds, and at least 4 once timers have set each other six times.
 * @type {(code: Function | string, wait?: number, args?: any[], repeats?: boolean,
 *   id?: number) => number} */
function setTimer(code, wait = 0, args = [], repeats = false, id = ++lastId) {
  const callback = typeof code === "function" ? code : () => vm.runInThisContext(String(code));
  const delay = Math.max(wait | 0, timerDepth > 5 ? 4 : 0);
  timers.set(id, { id, callback, args, delay, repeats, at: clock + delay, depth: timerDepth + 1 });
  return id;
}

/** @param {number} until Moves the clock to this time, and runs each timer on the way. */
async function runTimers(until) {
  while (timers.size && !ended) {
    const next = [...timers.values()].reduce((first, it) => (it.at < first.at ? it : first));
    if (next.at > until + 1e-7) break;
    timers.delete(next.id);
    [clock, timerDepth] = [next.at, next.depth];
    if (next.repeats) setTimer(next.callback, next.delay, next.args, true, next.id);
    next.callback.apply(window, next.args);
    await runPromises();
  }
  [clock, timerDepth] = [until, 0];
}

/** @returns {Promise<void>} */
async function runFrameCallbacks() {
  for (const [id, callback] of [...frameCallbacks]) {
    if (frameCallbacks.delete(id) && !ended) callback.call(window, clock);
    await runPromises();
  }
}

let seed = 1;
/** @returns {number} the same sequence in every run: a counter through MurmurHash3's finalizer */
Math.random = () => {
  seed = (seed + 0x9e3779b9) | 0;
  let bits = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
};

// ---- Keys and the mouse ----

const INPUT = { bubbles: true, cancelable: true, isTrusted: true,
  altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
const KEYS = { // Each has an event's keyCode, its key, and its code if that differs.
  __proto__: null, left: [37, "ArrowLeft"], up: [38, "ArrowUp"], right: [39, "ArrowRight"],
  down: [40, "ArrowDown"], space: [32, " ", "Space"], enter: [13, "Enter"], return: [13, "Enter"],
  escape: [27, "Escape"], tab: [9, "Tab"], backspace: [8, "Backspace"], alt: [18, "Alt", "AltLeft"],
  shift: [16, "Shift", "ShiftLeft"], control: [17, "Control", "ControlLeft"],
};
for (const key of "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
  const code = (/\d/.test(key) ? "Digit" : "Key") + key;
  KEYS[key.toLowerCase()] = [key.charCodeAt(0), key.toLowerCase(), code];
}

/** @returns {any} the largest canvas that is drawn on, and of equals the last */
function mainCanvas() {
  const all = document.find("canvas"), used = all.filter((it) => it._context);
  return (used.length ? used : all).sort((a, b) => a.width * a.height - b.width * b.height).at(-1);
}

/** @type {(entry: [number, string, string?], down: boolean) => Promise<void>} */
async function pressKey([keyCode, key, code = key], down) {
  const canvas = mainCanvas(); // A player would give it the focus, if it wants the keys.
  const wantsKeys = canvas?.onkeydown || listenersOf(canvas, "keydown").length;
  const target = wantsKeys ? canvas : document.activeElement;
  const fields = { ...INPUT, key, code, keyCode, which: keyCode, charCode: 0, repeat: false };
  const allowed = await send(target, down ? "keydown" : "keyup", fields);
  if (allowed && down && (key.length === 1 || key === "Enter")) {
    const charCode = key === "Enter" ? keyCode : key.charCodeAt(0);
    await send(target, "keypress", { ...fields, keyCode: charCode, which: charCode, charCode });
  }
}

/** @type {(target: Element, down: boolean) => Promise<void>} */
async function pressMouse(target, down) {
  const [x, y] = [target.clientWidth / 2, target.clientHeight / 2];
  const fields = { ...INPUT, button: 0, buttons: Number(down), which: 1, pointerId: 1,
    pointerType: "mouse", isPrimary: true,
    x, y, clientX: x, clientY: y, pageX: x, pageY: y, offsetX: x, offsetY: y };
  for (const type of down ? ["pointerdown", "mousedown"] : ["pointerup", "mouseup", "click"]) {
    await send(target, type, fields);
  }
}

/** @type {(name: string, down: boolean) => Promise<void>} of a key, "mouse" or a selector */
async function press(name, down) {
  if (KEYS[name.toLowerCase()]) return pressKey(KEYS[name.toLowerCase()], down);
  const target = name === "mouse" ? mainCanvas() ?? document.body : document.querySelector(name);
  return target ? pressMouse(target, down) : note(`the page has no ${name} to click`);
}

// ---- Expressions ----
// Only the debugger can see into a closure. It knows objects by ids, and __passed is the global
// through which they go to it and come back.

/** @type {(method: string, parameters?: object) => any} */
function askDebugger(method, parameters) {
  let answer; // It comes at once, within one thread.
  inspector.post(`Runtime.${method}`, { objectGroup: "drive", ...parameters },
    (_error, result) => { answer = result; });
  return answer;
}

/** @type {(object: object) => string} */
function idOf(object) {
  window.__passed = object;
  return askDebugger("evaluate", { expression: "__passed" }).result.objectId;
}

/** @type {(remote: {objectId: string}) => any} */
function objectOf({ objectId }) {
  const functionDeclaration = "function () { __passed = this; }";
  askDebugger("callFunctionOn", { objectId, functionDeclaration });
  return window.__passed;
}

/** @type {(callback: Function) => Map<string, any>} a copy of the variables that it closes over */
function variablesOf(callback) {
  const answer = askDebugger("getProperties", { objectId: idOf(callback), ownProperties: true });
  const variables = new Map();
  for (const { name, value } of answer.internalProperties ?? []) {
    if (name === "[[TargetFunction]]") return variablesOf(objectOf(value)); // made by bind()
    if (name !== "[[Scopes]]") continue;
    for (const { description, object } of Array.from(objectOf(value)).reverse()) {
      for (const key of /^(Global|Script)/.test(description) ? [] : Object.keys(object)) {
        try {
          variables.set(key, object[key]);
        } catch { // From Node 22 on, reading a variable throws until its declaration has run.
          variables.set(key, undefined);
        }
      }
    }
  }
  return variables;
}

// The debugger is slow, so a closure is copied again only for a name that it has, once a frame.
const copies = new WeakMap(); // for each function: its variables, and the functions among them
const copiedThisFrame = new Set();
const lastFoundIn = new Map(); // for each name, a function

/** Looks in the closures of the game's callbacks, and then of the functions that those can see.
 * @type {(name: string) => Map<string, any> | undefined} variables that include this one */
function findVariable(name) {
  const queue = new Set([...frameCallbacks.values(),
    ...[...timers.values()].map((it) => it.callback), lastFoundIn.get(name), ...moduleScopes,
    ...[...listeners].map((it) => it.callback),
    window.onkeydown, window.onload, document.onkeydown]);
  for (const callback of queue) {
    if (typeof callback !== "function") continue;
    const old = copies.get(callback);
    if (!old || (old.variables.has(name) && !copiedThisFrame.has(callback))) {
      const variables = variablesOf(callback);
      const functions = [...variables.values()].filter((it) => typeof it === "function");
      copies.set(callback, { variables, functions });
      copiedThisFrame.add(callback);
    }
    const { variables, functions } = copies.get(callback);
    if (variables.has(name)) {
      lastFoundIn.set(name, callback);
      return variables;
    }
    if (queue.size < 500) functions.forEach((it) => queue.add(it));
  }
}

const instances = new Map(); // by class
/** @type {(kind: Function) => any} the first object of this class that is found */
function instance(kind) {
  if (!instances.get(kind)) {
    const { objects } = askDebugger("queryObjects", { prototypeObjectId: idOf(kind.prototype) });
    instances.set(kind, objectOf(objects).find((it) => !Object.hasOwn(it, "constructor")));
  }
  return instances.get(kind);
}

/** @type {(name: string) => boolean} A global made by `let` is no property of window. */
function isGlobalOfGame(name) {
  const value = vm.runInThisContext(`typeof ${name} === "undefined" ? undefined : ${name}`);
  return value !== undefined && value !== browser[name];
}

/** The variables of all closures, as an object for a `with` statement. */
const closures = new Proxy({}, {
  has: (_, name) => !isGlobalOfGame(name) && Boolean(findVariable(name)),
  get: (_, name) => (typeof name === "string" ? findVariable(name).get(name) : undefined),
});

/** @type {(text: string) => () => string} what gives the expression's line of the protocol */
function compileExpression(text) {
  const name = text.trim().replace(/\s/g, " ");
  let evaluate, explained = false;
  try {
    evaluate = Function(`with (arguments[0]) with (arguments[1]) return (${text}\n);`);
  } catch (error) {
    fail(`${text} is not an expression: ${error.message}`);
  }
  return () => {
    try {
      const value = evaluate(closures, text.includes("instance(") ? { instance } : {});
      if (typeof value === "boolean" || Number.isFinite(value)) return `value ${name} ${+value}\n`;
      throw new Error(typeof value === "number" ? `it is ${value}` : `its type is ${typeof value}`);
    } catch (error) {
      if (!explained) note(`${text} has no value at ${moment()}: ${error.message}`);
      explained = true;
      return `value ${name} none\n`;
    }
  };
}

// ==== Part 2: the browser ====

// ---- Dummies ----
// A dummy takes the place of what is not modelled, such as drawing and sound. Reading a property
// of it, calling it or awaiting it gives another dummy. As a number it is 0.

// Indexes, private names and vendors' extensions stay undefined, as do the links that loops follow.
const NEVER_DUMMY = /^([\d_$]|webkit|moz|backingStore|toJSON$)|\d{3}|parentNode|firstChild|Sibling/;
// Games keep their own flags on elements, so there only methods and these names are dummies.
const DUMMY_METHOD = /^(get|set|create|insert|replace|remove|request|exit|clone|compare|to)[A-Z]/;
const DUMMY_NAMES = new Set(`play pause canPlayType decode blur hasFocus select animate write
  scrollTo scrollIntoView close show showModal before after contains attributes fonts
  implementation content options`.split(/\s+/));

/** @param {object} known @returns {any} a prototype that gives a dummy for what it lacks */
const withDummies = (known) => new Proxy(known, {
  get(_, name, object) {
    if (name in known || typeof name === "symbol") return Reflect.get(known, name, object);
    if (object instanceof Element && !DUMMY_METHOD.test(name) && !DUMMY_NAMES.has(name)) return;
    if (name !== "then" && !NEVER_DUMMY.test(name)) return (object[name] = dummy());
  },
});
const DUMMY_PROTOTYPE = withDummies({
  __proto__: Function.prototype,
  [Symbol.iterator]: () => [].values(),
  [Symbol.toStringTag]: "Object", // Or a library would take it for a callback.
  [Symbol.toPrimitive]: (hint) => (hint === "string" ? "" : 0),
  then: (done) => Promise.resolve(dummy({ then: undefined })).then(done),
});

/** @param {object} [known] the properties that are real @returns {any} */
function dummy(known = {}) {
  let result;
  const call = () => (result ??= dummy());
  return define(Object.setPrototypeOf(call, DUMMY_PROTOTYPE), { name: "", ...known });
}

// ---- Events ----

/** @type {Set<{target: any, type: string, callback: any, once: boolean}>} */
const listeners = new Set();
/** @type {(target: any, type: string) => any[]} */
const listenersOf = (target, type) =>
  [...listeners].filter((it) => it.target === target && it.type === type);

/** An object that has events. They bubble, but there is no capture phase. */
class Target {
  /** @type {(type: string, callback: any, options?: any) => void} */
  addEventListener(type, callback, options) {
    if (!callback || listenersOf(this, type).some((it) => it.callback === callback)) return;
    listeners.add({ target: this, type, callback, once: options?.once });
  }
  /** @type {(type: string, callback: any) => void} */
  removeEventListener(type, callback) {
    listeners.delete(listenersOf(this, type).find((it) => it.callback === callback));
  }
  /** @type {(event: Event) => boolean} */
  dispatchEvent(event) {
    let at = this;
    while (at && !event.cancelBubble && !ended) {
      window.event = define(event, { target: this, srcElement: this, currentTarget: at });
      for (const listener of listenersOf(at, event.type)) {
        if (!listeners.has(listener)) continue; // An earlier one has removed it.
        if (listener.once) listeners.delete(listener);
        if (listener.callback.handleEvent) listener.callback.handleEvent(event);
        else listener.callback.call(at, event);
      }
      if (at[`on${event.type}`]?.call(at, event) === false) event.preventDefault();
      at = event.bubbles && (at === document ? window : at.parentNode);
    }
    return !event.defaultPrevented;
  }
}
Object.setPrototypeOf(Target.prototype, withDummies({}));

class PageEvent extends Event {
  /** @param {string} type @param {object} [fields] */
  constructor(type, fields = {}) {
    super(type, fields);
    define(this, { timeStamp: clock, ...fields });
  }
}

/** @type {(target: any, type: string, fields?: object) => Promise<boolean>} false if prevented */
async function send(target, type, fields) {
  const allowed = Target.prototype.dispatchEvent.call(target, new PageEvent(type, fields));
  await runPromises();
  return allowed;
}

/** @type {(target: any, ...types: string[]) => void} */
const sendLater = (target, ...types) => setTimer(() => types.forEach((it) => send(target, it)));

// ---- Files and scripts ----

/** @type {(address: any, base?: URL | string) => URL} where "/" is the page's folder */
function locate(address, base = page) {
  const text = String(address).replace(/^\/\//, "https://");
  return text.startsWith("/") ? new URL(`.${text}`, page) : new URL(text, base);
}

/** @type {(url: URL) => Buffer | undefined} */
function read(url) {
  if (url.protocol === "data:") return Buffer.from(url.href.replace(/^.*?,/, ""), "base64");
  try {
    return fs.readFileSync(url);
  } catch (error) {
    note(`cannot read ${url}: ${url.host ? "nothing is downloaded" : error.code}`);
  }
}

/** A request to the network is never answered. */
class XMLHttpRequest extends Target {
  DONE = 4;
  static DONE = 4;
  /** @type {(method: string, address: any) => void} */
  open(_method, address) { this._url = locate(address); }
  /** @type {() => void} */
  send() {
    const bytes = read(this._url), text = String(bytes ?? "");
    if (this._url.host) return;
    Object.assign(this, { readyState: 4, status: bytes ? 200 : 404, responseText: text });
    if (this.responseType === "json") this.response = JSON.parse(text || "null");
    else if (this.responseType === "arraybuffer") this.response = new Uint8Array(bytes).buffer;
    else if (this.responseType === "blob") this.response = { _url: this._url };
    else this.response = text;
    sendLater(this, "readystatechange", "load", "loadend");
  }
}
URL.createObjectURL = (blob) => String(blob._url ?? "data:,");

/** @type {(address: any) => Promise<Partial<Response>>} */
const fetch = (address) => new Promise((resolve) => {
  const _url = locate(address), bytes = read(_url), text = String(bytes ?? "");
  const response = { ok: Boolean(bytes), status: bytes ? 200 : 404, headers: dummy(),
    text: async () => text, json: async () => JSON.parse(text), blob: async () => ({ _url }),
    arrayBuffer: async () => new Uint8Array(bytes).buffer };
  if (!_url.host) setTimer(() => resolve(response));
});

/** @type {(bytes?: Buffer) => number[]} the width and height of a PNG, GIF or JPEG, or zeros */
function imageSize(bytes) {
  if (!bytes || bytes.length < 24) return [0, 0];
  const start = bytes.toString("latin1", 0, 4);
  if (start.endsWith("PNG")) return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (start.startsWith("GIF")) return [bytes.readUInt16LE(6), bytes.readUInt16LE(8)];
  for (let at = 2; bytes[at] === 0xff && at + 9 < bytes.length;) { // the segments of a JPEG
    const hasSize = bytes[at + 1] >= 0xc0 && bytes[at + 1] <= 0xc3;
    if (hasSize) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
    at += 2 + bytes.readUInt16BE(at + 2);
  }
  return [0, 0];
}

/** @type {(url: URL) => string | undefined} A file beside the page replaces a remote script. */
function readScript(url) {
  const name = url.pathname.replace(/.*\//, ""), copy = locate(`./${name}`);
  if (!url.host) return read(url)?.toString();
  if (name && fs.existsSync(copy)) return read(copy)?.toString();
  note(`the script ${url} is not fetched: if it is needed, save it beside the page as ${name}`);
}

const modules = new Map(); // by URL
const moduleScopes = []; // for each module, a function that closes over all its variables

/** @type {(url: URL, inlineSource?: string) => any} */
function loadModule(url, inlineSource) {
  if (!inlineSource && modules.has(url.href)) return modules.get(url.href);
  const source = inlineSource ?? readScript(url) ?? fail(`the game needs the module ${url}`);
  const module = new vm.SourceTextModule(`__addModuleScope(() => eval(""));${source}`,
    { identifier: url.href, initializeImportMeta: (meta) => { meta.url = url.href; } });
  modules.set(url.href, module);
  return module;
}

/** @type {(script: Element) => Promise<void>} */
async function runScript(script) {
  const url = script.src ? locate(script.src) : page;
  const source = script.src ? readScript(url) : "\n".repeat(script._line) + script.textContent;
  if (source === undefined) return;
  document.currentScript = script;
  if (script.type === "module") {
    const module = loadModule(url, script.src ? undefined : source);
    if (module.status === "unlinked") {
      await module.link((address, importer) => loadModule(locate(address, importer.identifier)));
    }
    module.evaluate(); // not awaited, since the module may await a timer
  } else {
    vm.runInThisContext(source, { filename: url.href, displayErrors: false });
  }
  await send(script, "load");
}

// ---- The page: a tree of elements, with no style sheets and no layout ----

/** @type {(valueOf: (name: string) => string) => any} a style that asks for what it lacks */
const makeStyle = (valueOf) => new Proxy({
  setProperty(name, value) { this[name] = String(value); },
  removeProperty(name) { delete this[name]; },
  getPropertyValue(name) { return this[name]; },
}, { get: (style, name) => style[name] ?? (typeof name === "string" ? valueOf(name) : undefined) });

/** A verdict must not rest on a made-up answer. @param {string} what @returns {never} */
function refuse(what) {
  fail(`cannot test this game: it reads ${what} at ${moment()}, and nothing is laid out or drawn`);
}

/** Loading may ask for a position, to arrange the page. Later, the game's logic is asking.
 * @type {(element: Element) => number} 0, which is right for a canvas and what holds it */
function positionOf(element) {
  if (clock === START || element.tagName === "CANVAS" || element.find("canvas").length) return 0;
  return refuse(`the position of ${element.id ? `#${element.id}` : `<${element.tagName}>`}`);
}

/** Loading may read pixels, to test the browser, but not those of the game's own images.
 * @type {(canvas: Element) => Partial<CanvasRenderingContext2D>} */
function makeContext(canvas) {
  let hasImage = false;
  const createImageData = (width, height) =>
    ({ width, height, data: new Uint8ClampedArray(4 * Math.abs(width * height) || 0) });
  return dummy({
    canvas, createImageData,
    measureText: (text) => dummy({ width: 8 * String(text).length, actualBoundingBoxAscent: 8 }),
    drawImage(image) { hasImage ||= Boolean(image?._src) && !image._src.startsWith("data:"); },
    getImageData: (_x, _y, width, height) =>
      (clock > START || hasImage ? refuse("pixels") : createImageData(width, height)),
  });
}

class Element extends Target {
  /** @param {string} tag */
  constructor(tag) {
    super();
    Object.assign(this, { tagName: tag.toUpperCase(), nodeType: 1, parentNode: null, children: [],
      _attributes: {}, dataset: {}, style: makeStyle(() => ""), id: "", className: "", type: "",
      value: "", textContent: "", width: 0, height: 0, checked: false, disabled: false,
      hidden: false, paused: true, complete: true, readyState: 4, currentTime: 0, volume: 1,
      scrollLeft: 0, scrollTop: 0, clientLeft: 0, clientTop: 0 });
    if (this.tagName === "CANVAS") [this.width, this.height] = [300, 150];
  }
  /** @type {Element} */ get ownerDocument() { return document; }
  /** @type {Element?} */ get firstChild() { return this.children[0] ?? null; }
  /** @type {Element?} */ get lastChild() { return this.children.at(-1) ?? null; }
  /** @type {number} */ get clientWidth() { return this.width || WIDTH; }
  /** @type {number} */ get clientHeight() { return this.height || HEIGHT; }
  /** @type {number} */ get offsetLeft() { return positionOf(this); }
  /** @type {string} */ get innerHTML() { return this.textContent; }
  set innerHTML(markup) {
    [this.children, this.textContent] = [[], String(markup)];
    parse(String(markup), this);
  }
  /** @type {string} */ get src() { return this._src ?? ""; }
  set src(address) {
    this._src = String(address);
    if (this.tagName === "IMG" && address) {
      [this.naturalWidth, this.naturalHeight] = imageSize(read(locate(address)));
      this.width = parseInt(this._attributes.width) || this.naturalWidth;
      this.height = parseInt(this._attributes.height) || this.naturalHeight;
    }
    if (this.tagName !== "SCRIPT") this.load();
    else if (this._line === undefined) setTimer(() => runScript(this)); // It is not in the markup.
  }
  /** @type {Partial<DOMTokenList>} */
  get classList() {
    const contains = (name) => this.className.split(" ").includes(name);
    const toggle = (name, on = !contains(name)) => {
      const others = this.className.split(" ").filter((it) => it && it !== name);
      this.className = (on ? [...others, name] : others).join(" ");
      return on;
    };
    return dummy({ contains, toggle, add: (...names) => names.forEach((it) => toggle(it, true)),
      remove: (...names) => names.forEach((it) => toggle(it, false)) });
  }
  /** @type {() => void} */
  load() {
    if (this.tagName === "IMG") sendLater(this, "load");
    else sendLater(this, "loadedmetadata", "loadeddata", "canplay", "canplaythrough");
  }
  /** @type {() => void} */
  click() { send(this, "click", INPUT); }
  /** @type {() => void} */
  focus() { document.activeElement = this; }
  /** @type {() => any} */
  getContext() { return (this._context ??= makeContext(this)); }
  /** @type {() => Partial<DOMRect>} */
  getBoundingClientRect() {
    const at = positionOf(this);
    const [width, height] = this.tagName === "CANVAS" ? [this.width, this.height] : [0, 0];
    return { x: at, y: at, left: at, top: at, right: width, bottom: height, width, height };
  }
  /** @type {(child: any) => any} */
  appendChild(child) {
    if (!(child instanceof Element)) return child;
    child.remove();
    child.parentNode = this;
    this.children.push(child);
    return child;
  }
  /** @type {(...children: any[]) => void} */
  append(...children) { children.forEach((child) => this.appendChild(child)); }
  /** @type {(child: Element) => Element} */
  removeChild(child) {
    this.children = this.children.filter((it) => it !== child);
    return Object.assign(child, { parentNode: null });
  }
  /** @type {() => void} */
  remove() { this.parentNode?.removeChild(this); }
  /** @type {(name: string) => string | null} */
  getAttribute(name) { return this._attributes[name] ?? null; }
  /** @type {(name: string) => boolean} */
  hasAttribute(name) { return name in this._attributes; }
  /** @type {(name: string, value: any) => void} */
  setAttribute(name, value) {
    const text = (this._attributes[name] = String(value));
    if (name.startsWith("on")) this[name] = (event) => Function("event", text).call(this, event);
    if (["width", "height"].includes(name)) this[name] = parseInt(text) || 0;
    if (["id", "type", "value", "src"].includes(name)) this[name] = text;
    if (name === "class") this.className = text;
    if (name.startsWith("data-")) {
      this.dataset[name.slice(5).replace(/-(.)/g, (_, letter) => letter.toUpperCase())] = text;
    }
  }
  /** @type {(selectors: string) => boolean} Only the last part counts, as b.c does in "a > b.c". */
  matches(selectors) {
    const passes = ([, sign, name, value]) => {
      if (sign === "") return this.tagName === name.toUpperCase();
      if (sign === "#") return this.id === name;
      if (sign === ".") return this.className.split(/\s/).includes(name);
      if (value) return this.getAttribute(name) === value;
      return sign === ":" || this.hasAttribute(name) || name in this.dataset;
    };
    return selectors.split(",").some((selector) => {
      const last = selector.trim().split(/[\s>+~]+(?![^[]*])/).pop();
      return [...last.matchAll(/([#.:[]?)([\w-]+)(?:=["']?([^\]"']*))?/g)].every(passes);
    });
  }
  /** @type {(selector: string) => Element[]} */
  find(selector) {
    return this.children.flatMap((child) =>
      (child.matches(selector) ? [child, ...child.find(selector)] : child.find(selector)));
  }
  /** @type {(selector: string) => Element[]} A script with no page gets any element it asks for. */
  querySelectorAll(selector) {
    if (this === document && !hasPage() && !this.find(selector).length) {
      note(`${selector} is made up, as a canvas of 300 by 150: give the game's page instead`);
      const canvas = document.body.appendChild(new Element("canvas"));
      canvas.matches = (it) => it === selector || it === "canvas";
    }
    return this.find(selector);
  }
  /** @type {(selector: string) => Element | null} */
  querySelector(selector) { return this.querySelectorAll(selector)[0] ?? null; }
  /** @type {(name: string) => Element[]} */
  getElementsByClassName(name) { return this.querySelectorAll(`.${name}`); }
}

// With no layout and no text nodes, each of these does what another member does.
for (const [alias, name] of Object.entries({ nodeName: "tagName", parentElement: "parentNode",
  childNodes: "children", firstElementChild: "firstChild", innerText: "textContent",
  offsetWidth: "clientWidth", offsetHeight: "clientHeight", offsetTop: "offsetLeft",
  insertBefore: "appendChild", prepend: "append", getElementsByTagName: "querySelectorAll" })) {
  Object.defineProperty(Element.prototype, alias,
    { get() { return this[name]; }, set(value) { Reflect.set(this, name, value); } });
}

/** @type {(markup: string, root: Element) => void} */
function parse(markup, root) {
  const tags = /<!--[^]*?-->|<(\/?)([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^>])*)>/gi;
  const attribute = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
  const open = [root]; // the elements whose end tags have not come yet
  for (let found; (found = tags.exec(markup));) {
    const [, isEnd, tag, attributes] = found;
    if (!tag) continue; // a comment
    if (isEnd) {
      const depth = open.findLastIndex((it) => it.tagName === tag.toUpperCase());
      if (depth > 0) open.length = depth;
      continue;
    }
    const existing = /^(html|head|body)$/i.test(tag) && document.find(tag)[0];
    const element = existing || open.at(-1).appendChild(new Element(tag));
    const rest = markup.slice(tags.lastIndex);
    if (/^(script|style|textarea)$/i.test(tag)) { // These hold no tags.
      element.textContent = rest.split(new RegExp(`</${tag}`, "i"), 1)[0];
      element._line = markup.slice(0, tags.lastIndex).split("\n").length - 1;
      tags.lastIndex += element.textContent.length;
    } else {
      element.textContent = rest.split("<", 1)[0];
    }
    for (const [, name, ...value] of attributes.matchAll(attribute)) {
      element.setAttribute(name.toLowerCase(), value.join(""));
    }
    const isEmpty = /^(area|base|br|col|embed|hr|img|input|link|meta|source)$/i.test(tag);
    if (!existing && !isEmpty) open.push(element);
  }
}

// ---- The window ----

const document = new Element("#document");
const browser = {}; // the globals that come from the driver, and not from the game

/** @type {() => boolean} */
const hasPage = () => /\.html?$/i.test(page.pathname);

/** @type {() => Storage} */
const makeStorage = () => Object.create({
  getItem(key) { return Object.hasOwn(this, key) ? this[key] : null; },
  setItem(key, value) { this[key] = String(value); },
  removeItem(key) { delete this[key]; },
  clear() { Object.keys(this).forEach((key) => delete this[key]); },
});

/** @type {(tag: string, fieldsFor?: Function) => Function} a class such as Image */
function elementClass(tag, fieldsFor) {
  const make = function (...args) { return Object.assign(new Element(tag), fieldsFor?.(...args)); };
  return define(make, { [Symbol.hasInstance]: (it) => it?.tagName === tag });
}

/** @type {() => void} Turns Node's global object into a window. */
function openWindow() {
  const html = document.appendChild(new Element("html"));
  const [head, body] = ["head", "body"].map((tag) => html.appendChild(new Element(tag)));
  define(body, { set onload(callback) { window.onload = callback; } });
  const location = dummy({ href: page.href, protocol: page.protocol, pathname: page.pathname,
    host: "", hostname: "", search: "", hash: "",
    reload() {
      note(`the game reloads its page at ${moment()}, and ends there`);
      ended = true;
    } });
  define(document, { nodeType: 9, documentElement: html, head, body, activeElement: body, location,
    defaultView: window, readyState: "loading", visibilityState: "visible", cookie: "",
    createElement: (tag) => new Element(tag),
    createElementNS: (_space, tag) => new Element(tag),
    createDocumentFragment: () => new Element("#fragment"),
    getElementById: (id) => document.querySelector(`#${id}`) });

  const now = () => EPOCH + Math.floor(clock);
  Object.assign(browser, /** @type {Partial<Window>} */ ({
    setTimeout: (code, wait, ...args) => setTimer(code, wait, args),
    setInterval: (code, wait, ...args) => setTimer(code, wait, args, true),
    requestAnimationFrame(callback) {
      frameCallbacks.set(++lastId, callback);
      return lastId;
    },
    cancelAnimationFrame(id) { frameCallbacks.delete(id); },
    performance: dummy({ now: () => clock, timeOrigin: EPOCH }),
    Date: new Proxy(define(RealDate, { now }), {
      construct: (_, args, kind) => Reflect.construct(RealDate, args.length ? args : [now()], kind),
    }),
    document, location, fetch, XMLHttpRequest, console: new console.Console(process.stderr),
    localStorage: makeStorage(), sessionStorage: makeStorage(),
    alert: (text) => note(`alert: ${text}`), confirm: () => true, prompt: (_, text = "") => text,
    innerWidth: WIDTH, innerHeight: HEIGHT, devicePixelRatio: 1,
    screen: dummy({ width: WIDTH, height: HEIGHT }), matchMedia: () => dummy({ matches: false }),
    navigator: { userAgent: "Mozilla/5.0", appName: "Netscape", appVersion: "5.0",
      platform: "Linux", vendor: "", language: "en", getGamepads: () => [] },
    getComputedStyle: (element) => makeStyle((name) => {
      if (!element.style[name] && /^(left|right|top|bottom)$/.test(name)) positionOf(element);
      return element.style[name];
    }),
    AudioContext: class extends Target {
      sampleRate = 44100;
      get currentTime() { return (clock - START) / 1000; }
      decodeAudioData(_bytes, done) { return done ? dummy().then(done) : dummy(); }
    },
    __addModuleScope: (scope) => moduleScopes.unshift(scope),
  }));
  /** @type {(names: string, make: (name: string) => any) => void} */
  const supply = (names, make) => names.split(/\s+/).forEach((it) => { browser[it] = make(it); });
  supply("window self top parent", () => window);
  supply("clearTimeout clearInterval", () => (id) => { timers.delete(id); });
  supply("addEventListener removeEventListener dispatchEvent",
    (name) => Target.prototype[name].bind(window));
  supply(`onload onresize onblur onfocus onkeydown onkeyup onkeypress onclick onmousedown onmouseup
    onmousemove`, () => null);
  supply("scrollX scrollY pageXOffset pageYOffset", () => 0);
  supply("history focus scroll scrollTo open postMessage getSelection", () => dummy());
  supply("Node Element HTMLElement", () => Element);
  supply("Image HTMLImageElement", () => elementClass("IMG"));
  supply("Audio HTMLAudioElement", () => elementClass("AUDIO", (src) => src && { src }));
  supply("HTMLCanvasElement", () => elementClass("CANVAS"));
  supply("HTMLVideoElement", () => elementClass("VIDEO"));
  supply("CustomEvent KeyboardEvent MouseEvent", () => PageEvent);
  supply("Request", () => function (address) { return locate(address); });
  supply(`CanvasRenderingContext2D Path2D DOMMatrix ImageData FontFace ResizeObserver
    MutationObserver Headers WebSocket EventSource`, () => class extends Target {});

  // A library must not take this for Node, nor reach Node's real clock or network.
  const nodeOnly = ["process", "global", "Buffer", "setImmediate", "MessageChannel"];
  for (const name of [...nodeOnly, ...Object.keys(browser)]) delete window[name];
  Object.assign(window, browser);
}

/** @returns {Promise<void>} Runs the scripts, and all that follows before any time has passed. */
async function loadPage() {
  const source = String(read(page) ?? process.exit(2));
  const type = /^\s*(import\s*[{*"']|import \w|export )/m.test(source) ? "module" : "";
  parse(hasPage() ? source : `<script type="${type}" src="${page}"></script>`, document.body);
  for (const element of document.find("[id]")) {
    if (!(element.id in window)) window[element.id] = browser[element.id] = element;
  }
  const scripts = document.find("script").filter((it) => /^(|module|.*javascript)$/i.test(it.type));
  const deferred = scripts.filter((it) =>
    it.type === "module" || (it.src && it.hasAttribute("defer")));
  for (const script of scripts) if (!deferred.includes(script)) await runScript(script);
  define(document, { readyState: "interactive" });
  for (const script of deferred) await runScript(script);
  await send(document, "DOMContentLoaded", { bubbles: true });
  await runTimers(clock);
  define(document, { readyState: "complete" });
  await send(document, "readystatechange");
  await send(window, "load");
  await runTimers(clock);
}

process.on("uncaughtException", (error) => {
  const isOwn = (line) => line.includes(process.argv[1]) || /^ +at .*node:/.test(line);
  const stack = String(error?.stack ?? error).split("\n").filter((line) => !isOwn(line));
  note(`the game failed at ${moment()}: ${stack.join("\n")}`);
  process.exit(1);
});
main();
