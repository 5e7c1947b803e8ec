// Runs an unchanged browser game on ticklab's clock and keys, and reports the values of expressions:
//
//   ticklab --game 'node drive.js index.html player.x score' --keys 1s=right:2s,4s=fire:200ms
//
// The game is a page or one script. It runs with your rights, and nothing is drawn or downloaded.
// The buttons are the arrows and the space bar, unless arguments before the game say otherwise:
// up=w, fire=space,enter, fire=mouse (a click on the canvas), down=#start (a click on an element).
// An expression sees globals, and the variables of modules and of the closures around callbacks.
// instance(Game).score reaches an object of the class Game that no variable holds.
// main(), at the end, has the protocol; the sections before it are the browser that the game sees.
"use strict";

const USAGE = "usage: node drive.js [BUTTON=KEY[,KEY...] ...] GAME.js|PAGE.html EXPRESSION...";
const START = 16; // The clock in ms. Not 0, which many games take to mean "no frame yet".
const EPOCH = Date.UTC(2024, 0, 1);
const [WIDTH, HEIGHT] = [1280, 720];
const KEY_CODES = { Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27,
  Space: 32, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const KEY_ALIASES = { return: "enter", esc: "escape", ctrl: "control", " ": "space" };

// The game shares this realm, where globals are fast, and may well have a Map or an Event of its own.
const window = global;
const { process, Buffer, Date: RealDate, Event, Map, Set, URL, setImmediate } = window;
/** Node's modules. main() imports them, which works whether or not this file counts as a module. */
let fs, vm, urls, inspector;
/** @type {URL} */
let page;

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

/** Like Object.assign, but it copies accessors and replaces read-only properties.
 * @template T @param {T} object @param {object} properties @returns {T} */
const define = (object, properties) =>
  Object.defineProperties(object, Object.getOwnPropertyDescriptors(properties));

// Time

let clock = START, lastId = 0, nesting = 0, seed = 1, ended = false;
/** @type {Map<number, {callback: Function, due: number, delay: number, depth: number,
 *   repeats: boolean, args: any[]}>} */
const timers = new Map();
/** @type {Map<number, Function>} */
const frames = new Map();
const moment = () => `${((clock - START) / 1000).toFixed(3)} s`;
const runPromises = () => new Promise(setImmediate);

/** Browsers count whole milliseconds, and at least 4 once timers have set each other six times.
 * @param {number} id @param {Function | string} code @param {any} wait @param {any[]} args
 * @param {boolean} repeats */
function setTimer(id, code, wait, args, repeats) {
  const callback = typeof code === "function" ? code : () => vm.runInThisContext(String(code));
  const delay = Math.max(wait | 0, nesting > 5 ? 4 : 0);
  timers.set(id, { callback, due: clock + delay, delay, depth: nesting + 1, repeats, args });
  return id;
}
const soon = (/** @type {Function} */ task) => setTimer(++lastId, task, 0, [], false);

/** @param {number} until runs each timer that is due by this time, at its own time */
async function runTimers(until) {
  while (!ended) {
    let id, next;
    for (const [key, timer] of timers) if (!next || timer.due < next.due) [id, next] = [key, timer];
    if (!next || next.due > until + 1e-7) break;
    timers.delete(id);
    [clock, nesting] = [next.due, next.depth];
    if (next.repeats) setTimer(id, next.callback, next.delay, next.args, true);
    next.callback.apply(window, next.args);
    await runPromises();
  }
  [clock, nesting] = [until, 0];
}

async function runFrame() {
  for (const [id, callback] of [...frames]) {
    if (ended || !frames.delete(id)) continue;
    callback.call(window, clock);
    await runPromises();
  }
}

/** Math.random, the same in every run: a counter through MurmurHash3's finalizer. */
function random() {
  let bits = (seed = (seed + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

// Stand-ins: whatever the driver does not model can be read, called and awaited, and counts as 0.

/** What a stand-in lacks: indexes, libraries' own marks, vendors' extensions, and the end of a walk. */
const MISSING = /^([\d_$]|webkit|moz|backingStore|then$|toJSON$)|\d{3}|(parentNode|firstChild|Sibling)$/;
/** All that is made up for an element, since games keep their own flags on elements. */
const MADE_UP = new RegExp("^(get|set|create|insert|replace|remove|request|release|exit|clone|compare|to)[A-Z]|" +
  "^(play|pause|canPlayType|decode|blur|select|animate|scroll|scrollTo|scrollIntoView|write|close|show|" +
  "showModal|before|after|contains|hasFocus|attributes|fonts|implementation|content|options)$");

/** @param {object} known @returns {any} a prototype that makes up the properties that it lacks */
const forgiving = (known) => new Proxy(known, {
  get: (_, name, object) => name in known || typeof name === "symbol" || MISSING.test(name) ||
    (object instanceof Element && !MADE_UP.test(name)) ? Reflect.get(known, name, object) : (object[name] = standIn()),
});
const STAND_IN = forgiving({ __proto__: Function.prototype, *[Symbol.iterator]() {},
  [Symbol.toStringTag]: "Object", // Or a library would take it for a callback.
  [Symbol.toPrimitive]: (/** @type {string} */ hint) => (hint === "string" ? "" : 0),
  then: (/** @type {any} */ done) => Promise.resolve(standIn({ then: undefined })).then(done) });

/** @param {object} [known] @returns {any} */
function standIn(known = {}) {
  let result;
  return define(Object.setPrototypeOf(() => (result ??= standIn()), STAND_IN), { name: "", ...known });
}

// Events

/** @type {{target: any, type: string, callback: any, capture: boolean, once: boolean}[]} */
let listeners = [];
const isCapture = (/** @type {any} */ options) => options === true || Boolean(options?.capture);

/** An object of the browser that has events. */
class Target {
  addEventListener(type, callback, options) {
    if (!callback) return;
    Target.prototype.removeEventListener.call(this, type, callback, options);
    listeners.push({ target: this ?? window, type, callback, capture: isCapture(options), once: options?.once });
  }
  removeEventListener(type, callback, options) {
    listeners = listeners.filter((it) => it.target !== (this ?? window) || it.type !== type ||
      it.callback !== callback || it.capture !== isCapture(options));
  }
  dispatchEvent(event) {
    Array.from(deliver(this ?? window, event));
    return !event.defaultPrevented;
  }
}
Object.setPrototypeOf(Target.prototype, forgiving({}));

class PageEvent extends Event {
  constructor(type, fields = {}) {
    super(type, fields);
    define(this, { timeStamp: clock, ...fields });
  }
}

/** Calls an event's listeners, down from the window and up again, and yields after each.
 * @param {any} target @param {Event} event */
function* deliver(target, event) {
  const path = [];
  for (let it = target; it; it = it === document ? window : it !== window && it.parentNode) path.push(it);
  const stops = [...path.map((it) => [it, true]).reverse(),
    ...(event.bubbles ? path : [target]).map((it) => [it, false])];
  for (const [at, capture] of stops) {
    if (event.cancelBubble || ended) return;
    window.event = define(event, { target, srcElement: target, currentTarget: at });
    for (const it of listeners.filter((l) => l.target === at && l.type === event.type && l.capture === capture)) {
      if (!listeners.includes(it)) continue;
      if (it.once) listeners = listeners.filter((other) => other !== it);
      yield it.callback.handleEvent ? it.callback.handleEvent(event) : it.callback.call(at, event);
    }
    if (!capture && at[`on${event.type}`]?.call(at, event) === false) event.preventDefault();
    yield;
  }
}

/** Sends an event as the browser does, with promises running between its listeners.
 * @param {any} target @param {string} type @param {object} [fields] */
async function send(target, type, fields) {
  const event = new PageEvent(type, fields);
  for (const delivery = deliver(target, event); !delivery.next().done;) await runPromises();
  return !event.defaultPrevented;
}

/** @param {any} target @param {string} types events to send in a task of their own */
const announce = (target, types) =>
  soon(() => types.split(" ").forEach((type) => target.dispatchEvent(new PageEvent(type))));

const INPUT = { bubbles: true, cancelable: true, isTrusted: true,
  altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
/** @returns {any} the largest canvas that is drawn on, and of equals the topmost */
const mainCanvas = () => document.find("canvas")
  .sort((a, b) => !b._context - !a._context || a.width * a.height - b.width * b.height).at(-1);

/** @param {string} name @returns {(down: boolean) => Promise<void>} what moves that key */
function keyNamed(name) {
  if (/^(mouse$|[#.].)/i.test(name)) return (down) => click(/^m/i.test(name) ? "" : name, down);
  const plain = KEY_ALIASES[name.toLowerCase()] ?? name.toLowerCase().replace(/^(key|digit|arrow)/, "");
  const named = Object.keys(KEY_CODES).find((it) => it.toLowerCase().replace("arrow", "") === plain);
  if (!named && !/^[a-z\d]$/.test(plain)) {
    fail(`no key is called "${name}": use a letter, a digit, mouse, #ID, ${Object.keys(KEY_CODES).join(", ")}`);
  }
  const key = named === "Space" ? " " : named ?? plain;
  const keyCode = KEY_CODES[named] ?? plain.toUpperCase().charCodeAt(0);
  const code = named?.replace(/Shift|Control|Alt/, "$&Left") ?? (keyCode < 65 ? "Digit" : "Key") + plain.toUpperCase();
  const charCode = key === "Enter" ? 13 : key.length === 1 && key.charCodeAt(0);
  const fields = { ...INPUT, key, code, keyCode, which: keyCode, charCode: 0, repeat: false };
  return async (down) => {
    const canvas = mainCanvas(); // A player would give it the focus, if it wants the keys.
    const wanted = canvas?.onkeydown || listeners.some((it) => it.target === canvas && it.type === "keydown");
    const target = wanted ? canvas : document.activeElement;
    if (await send(target, down ? "keydown" : "keyup", fields) && down && charCode) {
      await send(target, "keypress", { ...fields, keyCode: charCode, which: charCode, charCode });
    }
  };
}

/** @param {string} selector the element, or "" for the canvas @param {boolean} down */
async function click(selector, down) {
  const target = selector ? document.querySelector(selector) : mainCanvas() ?? document.body;
  if (!target) return note(`the page has no ${selector} to click`);
  const [x, y] = [target.clientWidth / 2, target.clientHeight / 2];
  const fields = { ...INPUT, button: 0, buttons: Number(down), which: 1, pointerId: 1, pointerType: "mouse",
    isPrimary: true, x, y, clientX: x, clientY: y, pageX: x, pageY: y, offsetX: x, offsetY: y };
  for (const type of down ? ["pointerdown", "mousedown"] : ["pointerup", "mouseup", "click"]) {
    await send(target, type, fields);
  }
}

// Files

/** @param {any} address @param {URL | string} [base] "/" is the page's folder */
const locate = (address, base = page) =>
  new URL(String(address).replace(/^\/\//, "https://").replace(/^\//, () => new URL(".", page).href), base);
const isRemote = (/** @type {URL} */ url) => url.host !== "";

/** @param {URL} url @returns {Buffer | undefined} */
function read(url) {
  const [, base64, data] = /^data:.*?(;base64)?,(.*)/s.exec(url.href) ?? [];
  if (data !== undefined) return base64 ? Buffer.from(data, "base64") : Buffer.from(decodeURIComponent(data));
  if (isRemote(url)) return void note(`${url} is on the network, and is not fetched`);
  try {
    return fs.readFileSync(url);
  } catch (error) {
    return void note(`cannot read ${decodeURI(url.pathname)}: ${error.code}`);
  }
}

/** A request to the network is never answered. */
class XMLHttpRequest extends Target {
  DONE = 4;
  static DONE = 4;
  open(_method, address, later = true) {
    define(this, { _url: locate(address), _later: later, readyState: 1 });
  }
  send() {
    const bytes = read(this._url), text = String(bytes ?? ""), type = String(this.responseType);
    const finish = () => define(this, { readyState: 4, status: bytes ? 200 : 404, responseText: text,
      response: type === "json" ? JSON.parse(text || "null") : type === "blob" ? { _url: this._url.href }
        : type === "arraybuffer" ? new Uint8Array(bytes).buffer : text });
    if (isRemote(this._url)) return;
    if (this._later) soon(finish);
    else finish();
    announce(this, "readystatechange load loadend");
  }
}

/** @param {any} address @returns {Promise<any>} */
const fetch = (address) => new Promise((resolve) => {
  const url = locate(address), bytes = read(url), text = String(bytes ?? "");
  if (isRemote(url)) return;
  soon(() => resolve({ ok: Boolean(bytes), status: bytes ? 200 : 404, headers: standIn(),
    text: async () => text, json: async () => JSON.parse(text),
    arrayBuffer: async () => new Uint8Array(bytes).buffer, blob: async () => ({ _url: url.href }) }));
});

/** @param {Buffer} bytes @returns {number[]} the width and height of a PNG, GIF or JPEG, or zeros */
function imageSize(bytes) {
  if (bytes.length < 24) return [0, 0];
  if (bytes.toString("latin1", 1, 4) === "PNG") return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (bytes.toString("latin1", 0, 3) === "GIF") return [bytes.readUInt16LE(6), bytes.readUInt16LE(8)];
  for (let at = 2; bytes[at] === 0xff && at + 9 < bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    if (bytes[at + 1] >> 2 === 0x30) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return [0, 0];
}

/** @type {Map<string, any>} */
const modules = new Map();
/** @type {Function[]} for each module, a function that closes over all its variables */
const moduleScopes = [];
let linking = Promise.resolve(); // Modules that share an import must be linked one after another.

/** A script from the network is replaced by a file of the same name beside the page, if there is one.
 * @param {URL} url @returns {string | undefined} */
function readScript(url) {
  if (!isRemote(url)) return read(url)?.toString();
  const name = url.pathname.replace(/.*\//, ""), copy = locate(`./${name}`);
  if (name && fs.existsSync(copy)) return read(copy)?.toString();
  note(`the script ${url} is not fetched: if the game needs it, save it beside the page as ${name}`);
}

/** @param {URL} url @param {string} [source] that of an inline module */
function compileModule(url, source) {
  if (source === undefined && modules.has(url.href)) return modules.get(url.href);
  const text = source ?? readScript(url) ?? fail(`the game needs the module ${url}`);
  const module = new vm.SourceTextModule(`__driveScope(() => eval(""));${text}`, { identifier: url.href,
    initializeImportMeta: (meta) => { meta.url = url.href; },
    importModuleDynamically: (address) => runModule(compileModule(locate(address, url))) });
  if (source === undefined) modules.set(url.href, module);
  return module;
}

/** @param {any} module */
async function runModule(module) {
  const { imports } = JSON.parse(document.find("script[type=importmap]")[0]?.textContent ?? "{}");
  await (linking = linking.then(() => module.status === "unlinked" && module.link((address, from) =>
    compileModule(imports?.[address] ? locate(imports[address]) : locate(address, from.identifier)))));
  await module.evaluate();
  return module;
}

/** @param {Element} script */
async function runScript(script) {
  const url = script.src ? locate(script.src) : page;
  const source = script.src ? readScript(url) : "\n".repeat(script._line ?? 0) + script.textContent;
  if (source === undefined) return;
  document.currentScript = script;
  if (script.type === "module") {
    runModule(compileModule(url, script.src ? undefined : source)); // Not awaited: it may await a timer.
  } else {
    new vm.Script(source, { filename: url.href,
      importModuleDynamically: (address) => runModule(compileModule(locate(address, url))),
    }).runInThisContext({ displayErrors: false });
  }
  await send(script, "load");
  await runPromises();
}

// The page: a tree of elements with their attributes, and no style sheets or layout.

class Element extends Target {
  /** @param {string} tag */
  constructor(tag) {
    super();
    const canvas = /^canvas$/i.test(tag), name = tag.toUpperCase();
    const style = new Proxy({ setProperty(key, value) { this[key] = String(value); }, removeProperty() {},
      getPropertyValue(key) { return this[key]; } },
    { get: (it, key) => it[key] ?? (typeof key === "string" ? "" : undefined) });
    Object.assign(this, { tagName: name, nodeName: name, nodeType: 1, parentNode: null, children: [],
      _attributes: {}, dataset: {}, style, id: "", className: "", type: "", value: "", textContent: "",
      width: canvas ? 300 : 0, height: canvas ? 150 : 0, checked: false, disabled: false, hidden: false,
      paused: true, complete: true, readyState: 4, offsetLeft: 0, offsetTop: 0, scrollLeft: 0, scrollTop: 0,
      clientLeft: 0, clientTop: 0, currentTime: 0, volume: 1 });
  }
  get ownerDocument() { return document; }
  get parentElement() { return this.parentNode; }
  get childNodes() { return this.children; }
  get firstChild() { return this.children[0] ?? null; }
  get lastChild() { return this.children.at(-1) ?? null; }
  get firstElementChild() { return this.firstChild; }
  hasChildNodes() { return this.children.length > 0; }
  get innerText() { return String(this.textContent); }
  set innerText(text) { this.textContent = text; }
  get innerHTML() { return this.textContent; }
  set innerHTML(markup) {
    this.children = [];
    this.textContent = String(markup);
    parse(String(markup), this);
  }
  appendChild(child) {
    if (!(child instanceof Element)) return child;
    child.remove();
    child.parentNode = this;
    this.children.push(child);
    return child;
  }
  insertBefore(child) { return this.appendChild(child); }
  append(...children) { children.forEach((child) => this.appendChild(child)); }
  prepend(...children) { this.append(...children); }
  closest(selector) { return this.matches(selector) ? this : this.parentNode?.closest(selector) ?? null; }
  removeChild(child) { return child.remove(), child; }
  remove() {
    if (this.parentNode) this.parentNode.children = this.parentNode.children.filter((it) => it !== this);
    this.parentNode = null;
  }
  getAttribute(name) { return this._attributes[name] ?? null; }
  hasAttribute(name) { return name in this._attributes; }
  setAttribute(name, value) {
    const text = (this._attributes[name] = String(value));
    if (/^on/.test(name)) this[name] = (event) => new Function("event", text).call(this, event);
    else if (/^(width|height)$/.test(name)) this[name] = parseInt(text) || 0;
    else if (/^(id|class|type|value|src)$/.test(name)) this[name === "class" ? "className" : name] = text;
    else if (/^data-/.test(name)) this.dataset[name.slice(5).replace(/-(.)/g, (_, c) => c.toUpperCase())] = text;
  }
  get classList() {
    const names = () => this.className.split(" "), contains = (name) => names().includes(name);
    const toggle = (name, on = !contains(name)) => {
      this.className = [...names().filter((it) => it && it !== name), ...(on ? [name] : [])].join(" ");
      return on;
    };
    return standIn({ contains, toggle, add: (...all) => all.forEach((it) => toggle(it, true)),
      remove: (...all) => all.forEach((it) => toggle(it, false)) });
  }
  /** Only the tag, id, classes and attributes of a selector's last part count. */
  matches(selectors) {
    return selectors.split(",").some((selector) => [...selector.trim().split(/[\s>+~]+(?![^[]*])/).pop()
      .matchAll(/([#.:[]?)([\w-]+)(?:=["']?([^\]"']*))?/g)].every(([, kind, name, value]) => ({
      "": this.tagName === name.toUpperCase(), "#": this.id === name, ":": true,
      ".": this.className.split(/\s/).includes(name),
      "[": value ? this.getAttribute(name) === value : this.hasAttribute(name) || name in this.dataset })[kind]));
  }
  find(selector) {
    return this.children.flatMap((it) => [...(it.matches(selector) ? [it] : []), ...it.find(selector)]);
  }
  /** A script that is run without its page is given any element that it asks for. */
  querySelectorAll(selector) {
    if (!/\.html?$/i.test(page.pathname) && !this.find(selector).length && this === document) {
      note(`${selector} is made up, as a canvas of 300 by 150: give the game's page to have the real one`);
      document.body.appendChild(new Element("canvas")).matches = (it) => it === selector || it === "canvas";
    }
    return define(this.find(selector), { item(index) { return this[index]; } });
  }
  querySelector(selector) { return this.querySelectorAll(selector)[0] ?? null; }
  getElementsByTagName(name) { return this.querySelectorAll(name); }
  getElementsByClassName(name) { return this.querySelectorAll(`.${name}`); }
  get src() { return this._src ?? ""; }
  set src(address) {
    this._src = String(address);
    if (this.tagName === "IMG" && address) {
      [this.naturalWidth, this.naturalHeight] = imageSize(read(locate(address)) ?? Buffer.alloc(0));
      this.width = parseInt(this._attributes.width) || this.naturalWidth;
      this.height = parseInt(this._attributes.height) || this.naturalHeight;
    }
    if (this.tagName !== "SCRIPT") this.load();
    else if (this._line === undefined) soon(() => runScript(this)); // loadPage runs those of the markup.
  }
  load() { announce(this, this.tagName === "IMG" ? "load" : "loadedmetadata loadeddata canplay canplaythrough"); }
  focus() { document.activeElement = this; }
  click() { this.dispatchEvent(new PageEvent("click", INPUT)); }
  get clientWidth() { return this.width || WIDTH; }
  get clientHeight() { return this.height || HEIGHT; }
  get offsetWidth() { return this.clientWidth; }
  get offsetHeight() { return this.clientHeight; }
  getBoundingClientRect() {
    if (this.tagName !== "CANVAS") note("there is no layout: an element's position and size are not real");
    const [width, height] = this.tagName === "CANVAS" ? [this.width, this.height] : [0, 0];
    return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  }
  getContext() {
    const pixels = (width, height) =>
      ({ width, height, data: new Uint8ClampedArray(4 * Math.abs(width * height) || 0) });
    return (this._context ??= standIn({ canvas: this, createImageData: pixels,
      measureText: (text) => standIn({ width: 8 * String(text).length }),
      getImageData: (_x, _y, ...size) => (note("nothing is drawn: getImageData gives zeros"), pixels(...size)) }));
  }
}

/** @param {string} markup @param {Element} root */
function parse(markup, root) {
  const tags = /<!--[^]*?-->|<(\/?)([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^>])*)>/gi;
  const open = [root];
  for (let found; (found = tags.exec(markup));) {
    const [, closes, tag, attributes] = found;
    if (!tag) continue;
    if (closes) {
      const depth = open.findLastIndex((it) => it.tagName === tag.toUpperCase());
      if (depth > 0) open.length = depth;
      continue;
    }
    const fixed = /^(html|head|body)$/i.test(tag) && document.find(tag)[0];
    const element = fixed || open.at(-1).appendChild(new Element(tag));
    const rest = markup.slice(tags.lastIndex), raw = /^(script|style|textarea)$/i.test(tag);
    element.textContent = rest.slice(0, rest.search(raw ? new RegExp(`</${tag}|$`, "i") : /<|$/));
    if (raw) element._line = markup.slice(0, tags.lastIndex).split("\n").length - 1;
    if (raw) tags.lastIndex += element.textContent.length;
    for (const [, name, ...value] of attributes.matchAll(/([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)) {
      element.setAttribute(name.toLowerCase(), value.join(""));
    }
    if (!fixed && !/^(area|base|br|col|embed|hr|img|input|link|meta|source)$/i.test(tag)) open.push(element);
  }
}

const document = new Element("#document");
/** @type {Record<string, any>} the globals that come from the driver, and not from the game */
const supplied = {};

/** Makes this realm's global object a window. */
function openWindow() {
  const html = document.appendChild(new Element("html")), head = html.appendChild(new Element("head"));
  const body = define(html.appendChild(new Element("body")), { set onload(it) { window.onload = it; } });
  const location = standIn({ ...urls.parse(page.href), search: "", hash: "", toString: () => page.href,
    reload() { note(`the game reloads its page at ${moment()}, and ends there`); ended = true; } });
  define(document, { nodeType: 9, documentElement: html, head, body, activeElement: body, location,
    defaultView: window, readyState: "loading", visibilityState: "visible", cookie: "",
    createElement: (tag) => new Element(tag), createElementNS: (_, tag) => new Element(tag),
    createDocumentFragment: () => new Element("#fragment"),
    getElementById: (id) => document.querySelector(`#${id}`) });
  const storage = () => Object.create({
    getItem(key) { return Object.hasOwn(this, key) ? this[key] : null; },
    setItem(key, value) { this[key] = String(value); }, removeItem(key) { delete this[key]; },
    clear() { Object.keys(this).forEach((key) => delete this[key]); } });
  const now = () => EPOCH + Math.floor(clock);
  const tagged = (tag, prepare) => define(function (...args) {
    return Object.assign(new Element(tag), prepare(...args));
  }, { [Symbol.hasInstance]: (it) => it?.tagName === tag });
  const each = (names, make) => Object.fromEntries(names.split(" ").map((name) => [name, make(name)]));
  const { addEventListener, removeEventListener, dispatchEvent } = Target.prototype;
  Math.random = random;
  URL.createObjectURL = (blob) => blob._url ?? "data:,";
  Object.assign(supplied, {
    document, location, fetch, XMLHttpRequest, addEventListener, removeEventListener, dispatchEvent,
    ...each("window self top parent", () => window),
    ...each("onload onresize onblur onfocus onkeydown onkeyup onkeypress onclick", () => null),
    ...each("onmousedown onmouseup onmousemove", () => null),
    ...each("history focus scroll scrollTo open postMessage getSelection speechSynthesis", () => standIn()),
    ...each("Node Element HTMLElement", () => Element),
    ...each("HTMLCanvasElement HTMLVideoElement", (name) => tagged(name.slice(4, -7).toUpperCase())),
    ...each("CustomEvent KeyboardEvent MouseEvent", () => PageEvent),
    ...each("CanvasRenderingContext2D Path2D DOMMatrix ImageData FontFace ResizeObserver MutationObserver " +
      "Headers Response FormData WebSocket EventSource", () => class extends Target {}),
    Request: function (address) { return locate(address); },
    ...each("localStorage sessionStorage", storage),
    ...each("clearTimeout clearInterval", () => (id) => void timers.delete(id)),
    alert: (text) => note(`alert: ${text}`), confirm: () => true, prompt: (_text, answer = "") => answer,
    setTimeout: (code, wait, ...args) => setTimer(++lastId, code, wait, args, false),
    setInterval: (code, wait, ...args) => setTimer(++lastId, code, wait, args, true),
    requestAnimationFrame: (callback) => (frames.set(++lastId, callback), lastId),
    cancelAnimationFrame: (id) => void frames.delete(id),
    performance: standIn({ now: () => clock, timeOrigin: EPOCH }),
    Date: new Proxy(define(RealDate, { now }), { apply: () => String(new RealDate(now())),
      construct: (_, args, kind) => Reflect.construct(RealDate, args.length ? args : [now()], kind) }),
    crypto: { getRandomValues: (array) => Object.assign(array, array.map(() => random() * 2 ** 32)),
      randomUUID: () => String(random()) },
    console: new console.Console(process.stderr),
    ...each("scrollX scrollY pageXOffset pageYOffset", () => 0),
    innerWidth: WIDTH, innerHeight: HEIGHT, devicePixelRatio: 1,
    screen: standIn({ width: WIDTH, height: HEIGHT }),
    navigator: { userAgent: "Mozilla/5.0", appName: "Netscape", appVersion: "5.0", platform: "Linux",
      vendor: "", language: "en", getGamepads: () => [] },
    matchMedia: () => standIn({ matches: false }), getComputedStyle: (element) => element.style,
    ...each("Image HTMLImageElement", () => tagged("IMG", (width = 0, height = 0) => ({ width, height }))),
    ...each("Audio HTMLAudioElement", () => tagged("AUDIO", (src) => src && { src })),
    OffscreenCanvas: tagged("CANVAS", (width, height) => ({ width, height })),
    AudioContext: class extends Target {
      sampleRate = 44100;
      get currentTime() { return (clock - START) / 1000; }
      decodeAudioData(_bytes, done) { return standIn().then((sound) => (done?.(sound), sound)); }
    },
    __driveScope: (scope) => moduleScopes.unshift(scope),
  });
  // A library must not take this for Node, nor reach Node's real clock or network.
  const hidden = ["process", "global", "Buffer", "setImmediate", "MessageChannel", ...Object.keys(supplied)];
  for (const name of hidden) delete window[name];
  Object.assign(window, supplied);
}

/** Runs the page's scripts, and all that follows from them before any time has passed. */
async function loadPage() {
  const source = String(read(page) ?? process.exit(2));
  const type = /^\s*(import\s*[{*"']|import \w|export )/m.test(source) ? "module" : "";
  const isPage = /\.html?$/i.test(page.pathname);
  parse(isPage ? source : `<script type="${type}" src="${page}"></script>`, document.body);
  for (const it of document.find("[id]")) if (!(it.id in window)) window[it.id] = supplied[it.id] = it;
  const scripts = document.find("script").filter((it) =>
    /^(|module|.*(java|ecma)script)$/i.test(it.type) && !it.hasAttribute("nomodule"));
  const isDeferred = (it) => it.type === "module" || (it.src && it.hasAttribute("defer"));
  for (const script of scripts.filter((it) => !isDeferred(it))) await runScript(script);
  define(document, { readyState: "interactive" });
  for (const script of scripts.filter(isDeferred)) await runScript(script);
  await send(document, "DOMContentLoaded", { bubbles: true });
  await runTimers(clock);
  define(document, { readyState: "complete" });
  await send(document, "readystatechange");
  await send(window, "load");
  await runTimers(clock);
}

// Expressions

/** Asks the debugger, which answers at once within the same thread.
 * @param {string} method @param {object} parameters @returns {any} */
function ask(method, parameters) {
  let answer;
  inspector.post(`Runtime.${method}`, { objectGroup: "drive", ...parameters }, (_, it) => { answer = it; });
  return answer;
}

/** @param {object} value @returns {string} the debugger's id of it */
function idOf(value) {
  window.__driveValue = value;
  return ask("evaluate", { expression: "__driveValue" }).result.objectId;
}

/** @param {{objectId: string}} remote @returns {any} the object that has this id */
function valueOf({ objectId }) {
  ask("callFunctionOn", { objectId, functionDeclaration: "function () { __driveValue = this; }" });
  return window.__driveValue;
}

/** @param {Function} callback @returns {any} a copy of the variables that it closes over */
function variablesOf(callback) {
  const { internalProperties = [] } = ask("getProperties", { objectId: idOf(callback), ownProperties: true });
  const { name, value } = internalProperties.find((it) => /Scopes|TargetFunction/.test(it.name)) ?? {};
  if (!name) return {};
  if (name === "[[TargetFunction]]") return variablesOf(valueOf(value));
  const scopes = Array.from(valueOf(value)).filter((it) => !/^(Global|Script)/.test(it.description));
  const variables = Object.create(null);
  for (const { object } of scopes.reverse()) {
    for (const key of Object.keys(object)) {
      try {
        variables[key] = object[key];
      } catch { // From Node 22 on, reading a variable throws until its declaration has run.
        variables[key] = undefined;
      }
    }
  }
  return variables;
}

/** @type {WeakMap<Function, {variables: any, functions: Function[]}>} each closure, as it was last seen */
const closures = new WeakMap();
/** @type {Map<string, Function>} where each variable was last found */
const homes = new Map();
/** @type {Set<Function>} the callbacks that were looked at in this frame */
const fresh = new Set();

/** Looks in the closures of the game's callbacks, and then of the functions that those can see.
 * @param {string} name @returns {any} variables that include this one, if there are any */
function findVariable(name) {
  const queue = new Set([...frames.values(), ...[...timers.values()].map((it) => it.callback),
    homes.get(name), ...moduleScopes, ...listeners.map((it) => it.callback),
    ...[window, document].flatMap((it) => [it.onkeydown, it.onload])]);
  for (const callback of queue) {
    if (typeof callback !== "function") continue;
    if (!closures.has(callback) || (name in closures.get(callback).variables && !fresh.has(callback))) {
      const variables = variablesOf(callback);
      const functions = Object.values(variables).filter((it) => typeof it === "function");
      closures.set(callback, { variables, functions });
      fresh.add(callback);
    }
    const { variables, functions } = closures.get(callback);
    if (name in variables) return homes.set(name, callback), variables;
    if (queue.size < 500) functions.forEach((it) => queue.add(it));
  }
}

const instances = new Map();
/** @param {Function} kind @returns {any} an object of this class: the first that is found */
function instance(kind) {
  if (!instances.get(kind)) {
    const { objects } = ask("queryObjects", { prototypeObjectId: idOf(kind.prototype) });
    instances.set(kind, valueOf(objects).find((it) => !Object.hasOwn(it, "constructor")));
  }
  return instances.get(kind);
}

/** @param {string} text @returns {() => number | string} what gives the expression's value, or "none" */
function compileExpression(text) {
  const isGamesGlobal = (name) =>
    ![undefined, supplied[name]].includes((0, eval)(`typeof ${name} === "undefined" ? undefined : ${name}`));
  const hidden = new Proxy({}, { has: (_, name) => !isGamesGlobal(name) && Boolean(findVariable(name)),
    get: (_, name) => (typeof name === "string" ? findVariable(name)[name] : undefined) });
  let evaluate, told = false;
  try {
    evaluate = new Function(`with (arguments[0]) with (arguments[1]) return (${text}\n);`);
  } catch (error) {
    fail(`${text} is not an expression: ${error.message}`);
  }
  return () => {
    let reason;
    try {
      const value = evaluate(hidden, text.includes("instance(") ? { instance } : {});
      if (typeof value === "boolean" || Number.isFinite(value)) return Number(value);
      reason = `it is ${typeof value === "number" || value == null ? value : `of type ${typeof value}`}`;
    } catch (error) {
      reason = error.message;
    }
    if (!told) note(`${text} has no value at ${moment()}: ${reason}`);
    told = true;
    return "none";
  };
}

// The protocol

async function main() {
  [fs, vm, urls] = await Promise.all(["fs", "vm", "url"].map((name) => import(name)));
  if (!vm.SourceTextModule) { // Modules need a flag, so start again with it.
    const { spawnSync } = await import("child_process");
    const words = [...process.execArgv, "--experimental-vm-modules", "--no-warnings", ...process.argv.slice(1)];
    process.exit(spawnSync(process.execPath, words, { stdio: "inherit" }).status ?? 1);
  }
  const readline = await import("readline");
  inspector = new (await import("inspector")).Session();
  inspector.connect();

  const words = process.argv.slice(2);
  const buttons = { left: "left", right: "right", up: "up", down: "down", fire: "space" };
  for (let found; (found = /^(\w+)=(.*)/.exec(words[0])); words.shift()) {
    const button = found[1].toLowerCase();
    if (!Object.hasOwn(buttons, button)) fail(`no button is called "${found[1]}": use left, right, up, down or fire`);
    buttons[button] = found[2];
  }
  if (words.length < 2) fail(USAGE);
  const keys = [...new Set(Object.values(buttons).flatMap((it) => it.split(",")))]
    .map((name) => ({ name, move: keyNamed(name), down: false }));
  const values = words.slice(1).map((text) => [text.trim().replace(/\s/g, " "), compileExpression(text)]);
  page = urls.pathToFileURL(words[0]);
  openWindow();
  await loadPage();

  let last, nanoseconds = 0;
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [now, scale, ...held] = line.trim().split(/\s+/);
    if (!Number.isFinite(now * scale)) fail(`expected "NOW SCALE [BUTTON...]", not "${line}"`);
    for (const key of keys) {
      const down = held.some((button) => buttons[button]?.split(",").includes(key.name));
      if (down !== key.down) await key.move((key.down = down));
    }
    nanoseconds += Math.round((now - (last ?? now)) * 1e9) * scale;
    await runTimers(START + nanoseconds / 1e6);
    await runFrame();
    const answers = values.map(([name, value]) => `value ${name} ${value()}\n`);
    process.stdout.write(`${last === undefined ? "keys\n" : ""}${answers.join("")}render 0\n`);
    if (fresh.size) ask("releaseObjectGroup", {});
    fresh.clear();
    last = now;
  }
  process.exit(0);
}

process.on("uncaughtException", (error) => {
  const isOwn = (line) =>
    /^ +at /.test(line) && (line.includes(process.argv[1]) || /node:|\(<anonymous>\)/.test(line));
  const stack = String(error?.stack ?? error).split("\n").filter((line) => !isOwn(line));
  note(`the game failed at ${moment()}: ${stack.join("\n")}`);
  process.exit(1);
});
main();
