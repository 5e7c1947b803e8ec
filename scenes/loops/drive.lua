-- Runs an unchanged LÖVE 11 game on ticklab's clock and keys, with no window and no sound:
--
--     ticklab --game 'lua drive.lua [BUTTON=KEY,...]... GAME EXPRESSION...'
--
-- ticklab-game(7) describes the arguments. This file starts LÖVE, and replaces its clocks, input,
-- drawing, sound and files, each in a section. The loop at the end then runs the game, and
-- next_frame() speaks the protocol.
-- luacheck: std luajit, globals love arg io os

-- Starting. Any Lua can run this part. It starts LÖVE on a temporary game whose conf.lua runs
-- this file again. The same folder takes all that the real game saves.
local folder = os.getenv("TICKLAB_DRIVE_FOLDER")
if not (love and folder) then
    local command = "set --"
    for i = 0, #arg do command = command .. " '" .. arg[i]:gsub("'", [['\'']]) .. "'" end
    local status = os.execute(command .. [[;
        folder=$(mktemp -d) || exit; trap 'rm -rf "$folder"' EXIT
        mkdir "$folder/boot" && echo 'dofile(arg[3])' > "$folder/boot/conf.lua" &&
        TICKLAB_DRIVE_FOLDER=$folder HOME=$folder XDG_DATA_HOME=$folder ALSOFT_DRIVERS=null \
            SDL_VIDEODRIVER=offscreen SDL_NO_SIGNAL_HANDLERS=1 love "$folder/boot" -- "$@"]])
    os.exit((status == true or status == 0) and 0 or 1)
end

-- The driver keeps its own globals, since a game may reuse such names as debug and type.
local own = {}
for name, value in pairs(_G) do own[name] = value end
setfenv(1, own)

local ffi = require("ffi")
ffi.cdef [[int dup(int); int dup2(int, int); int dprintf(int, const char *, ...);
           int symlink(const char *, const char *); void _exit(int);
           int getpgrp(void); int setpgid(int, int);]]
-- ticklab kills the process group of a run, so a shell outside it waits to remove the folder.
local group = ffi.C.getpgrp()
ffi.C.setpgid(0, 0)
debug.getregistry().cleaner = io.popen('exec >&- 2>&-; read _; rm -rf "$TICKLAB_DRIVE_FOLDER"', "w")
ffi.C.setpgid(0, group)
local protocol = ffi.C.dup(1)
ffi.C.dup2(2, 1) -- Whatever the game prints goes to standard error.
io.stdout:setvbuf("no")

---@param message string
local function fail(message)
    io.stderr:write(message, "\n")
    ffi.C._exit(1)
end

-- Arguments. The first three are LÖVE's own, and the game is to see none of the driver's.
local words, expressions = { unpack(arg, 4) }, {}
for i = #arg, 2, -1 do arg[i] = nil end
local keys_of = { left = "left", right = "right", up = "up", down = "down", fire = "space" }
while words[1] and words[1]:match("^%a+=") do
    local button, keys = table.remove(words, 1):match("^(%a+)=(.*)")
    if not keys_of[button] then fail(button .. " is not a button: use left right up down fire") end
    keys_of[button] = keys
end
if #words < 2 then fail("usage: lua drive.lua [BUTTON=KEY,...]... GAME EXPRESSION...") end
local game = love.path.getFull(table.remove(words, 1)):gsub("/%.?$", "")

-- Expressions. A file-level local is found as an upvalue of a function that the game can reach.
local clock, loop = 0, nil -- the game's seconds, and the function that plays its frame
local locals, searched_at, this_file = {}, -1, debug.getinfo(1, "S").source

---Of locals with one name, the one in main.lua wins, and then the one with the shortest path.
local function find_locals()
    local queue, seen = { _G, loop }, {}
    ---@param item any
    local function add(item)
        if (type(item) == "table" or type(item) == "function") and not seen[item] then
            seen[item], queue[#queue + 1] = true, item
        end
    end
    for _, item in ipairs(queue) do
        local info = type(item) == "function" and debug.getinfo(item, "Su")
        if not info then
            add(debug.getmetatable(item))
            for key, value in next, item do -- Long arrays are maps and crowds, with no new code.
                if type(key) ~= "number" or key <= 16 then add(value) end
            end
        elseif info.source:sub(1, 1) == "@" and info.source ~= this_file then
            local length = info.source == "@main.lua" and 0 or #info.source
            local rank = ("%04d %s %06d"):format(length, info.source, info.linedefined)
            for i = 1, info.nups do
                local name, value = debug.getupvalue(item, i)
                if not locals[name] or rank < locals[name].rank then
                    locals[name] = { owner = item, index = i, rank = rank, main = length == 0 }
                end
                add(value)
            end
        end
    end
end

-- What an expression sees: a local of main.lua, or else a global, or else any other local.
local scope = setmetatable({}, { __index = function(_, name)
    local global = rawget(_G, name)
    local missing = global == nil and not locals[name]
    if searched_at < 0 or (missing and clock > searched_at + 0.05) then -- A search is slow.
        searched_at = clock
        find_locals()
    end
    local found = locals[name]
    if not found or (global ~= nil and not found.main) then return global end
    return (select(2, debug.getupvalue(found.owner, found.index)))
end })
for i, text in ipairs(words) do
    local code, problem = load("return " .. text, "=" .. text, "t", scope)
    expressions[i] = { name = text:gsub("%s", " "), code = code or fail(problem) }
end

---@return string lines a `value` line for each expression
local function values()
    local lines = ""
    for _, expression in ipairs(expressions) do
        local ok, value = pcall(expression.code)
        if type(value) == "boolean" then value = value and 1 or 0 end
        local finite = ok and type(value) == "number" and math.abs(value) < math.huge
        if not finite and not expression.explained then
            expression.explained = true
            local reason = ok and ("%s is %s, not a number"):format(expression.name, value) or value
            io.stderr:write(("no value at %.3f s: %s\n"):format(clock, reason))
        end
        local number = finite and ("%.17g"):format(value) or "none"
        lines = ("%svalue %s %s\n"):format(lines, expression.name, number)
    end
    return lines
end

-- Frames.
local frames, last_now, final_values = 0, nil, nil
local held = {} -- the keys that are down, both as a list and as a set
local has_read_events, polling = false, 0 -- in this frame; see poll()

---@param buttons string names with spaces between them
---@return fun(): string? keys
local function keys_for(buttons) return buttons:gsub("%S+", keys_of):gmatch("[^%s,]+") end

---@param key string
---@param change "pressed"|"released"
local function send(key, change)
    if key == "mouse" then
        return love.event.push("mouse" .. change, love.mouse.getX(), love.mouse.getY(), 1, false, 1)
    end
    love.event.push("key" .. change, key, love.keyboard.getScancodeFromKey(key), false)
    local text = key == "space" and " " or key
    if change == "pressed" and #text == 1 then love.event.push("textinput", text) end
end

---Answers the line of the frame that ends, and takes the clock and the keys from the next line.
local function next_frame()
    polling = -math.huge -- An expression that reads the clock is not waiting for it.
    if last_now then
        local lines = final_values or values()
        ffi.C.dprintf(protocol, "%s%srender 0\n", frames == 1 and "keys\n" or "", lines)
    end
    local line = io.stdin:read() or ffi.C._exit(0)
    local now, scale, buttons = line:match("^%s*(%S+)%s+(%S+)(.*)")
    if not (tonumber(now) and tonumber(scale)) then fail("expected NOW SCALE, not: " .. line) end
    clock = clock + (last_now and (now - last_now) * scale or 1e-6) -- LÖVE's first dt is not 0.
    frames, last_now, has_read_events, polling = frames + 1, now, false, 0
    local before = held
    held = {}
    for key in keys_for(buttons) do
        if not held[key] then held[key], held[#held + 1] = true, key end
    end
    for _, key in ipairs(before) do if not held[key] then send(key, "released") end end
    for _, key in ipairs(held) do if not before[key] then send(key, "pressed") end end
end

---The clock stands still within a frame, so a game that spins until it moves gets the next frame.
---@param share number A frame ends once the shares of its calls add up to more than 1.
---@return number clock
local function poll(share)
    polling = polling + share
    if polling > 1 then next_frame() end
    return clock
end

---A game that has ended keeps its last values.
---@param status any
local function finish(status)
    if status == false or (tonumber(status) or 0) ~= 0 then
        fail("the game quit with status " .. tostring(status))
    end
    final_values = values()
    while true do next_frame() end
end

-- Time, chance and input.
for name in ("timer event keyboard joystick mouse sound system audio image font window graphics "
    .. "math"):gmatch("%a+") do require("love." .. name) end
for key in keys_for("left right up down fire") do
    local known = key == "mouse" or pcall(love.keyboard.getScancodeFromKey, key)
    if not known then fail(key .. " is not one of LÖVE's names for a key") end
end
local timer, graphics, time, date = love.timer, love.graphics, os.time, os.date
local stepped, delta = 0, 0
timer.getTime = function() return poll(1e-5) end
timer.sleep = function() poll(0.01) end
timer.step = function() delta, stepped = clock - stepped, clock; return delta end
timer.getDelta = function() return delta end
timer.getAverageDelta = timer.getDelta
timer.getFPS = function() return clock > 1e-6 and math.floor((frames - 1) / clock + 0.5) or 0 end
os.clock, require("socket").gettime = timer.getTime, timer.getTime
os.exit = finish
os.time = function(fields) return fields and time(fields) or 1e9 + math.floor(os.clock()) end
os.date = function(format, at) return date(format, at or os.time()) end
math.randomseed(1)
love.math.setRandomSeed(1)

love.event.pump = function() has_read_events = true end
love.keyboard.isDown = function(...)
    for _, key in ipairs(type(...) == "table" and ... or { ... }) do
        if held[key] then return true end
    end
    return false
end
love.keyboard.isScancodeDown = love.keyboard.isDown -- The two agree on a US keyboard.
love.mouse.isDown = function(a, b) return (a == 1 or b == 1) and held.mouse == true end
love.mouse.getX = function() return graphics.getWidth() / 2 end
love.mouse.getY = function() return graphics.getHeight() / 2 end
love.mouse.getPosition = function() return love.mouse.getX(), love.mouse.getY() end
love.mouse.newCursor = function() return {} end -- With no display, LÖVE refuses to make cursors.
love.mouse.getSystemCursor, love.mouse.setCursor = love.mouse.newCursor, function() end
love.joystick.getJoysticks = function() return {} end
love.window.hasFocus = function() return true end
love.window.hasMouseFocus = love.window.hasFocus
local get_mode = love.window.getMode
love.window.getMode = function()
    local width, height, flags = get_mode()
    flags.refreshrate = 60 -- With no display it would be 0, and games divide by it.
    return width, height, flags
end
love.window.showMessageBox = function(_, message) print(message); return 1 end
love.system.openURL = function() return false end

-- Graphics are real, in memory. Drawing is skipped after loading, since it takes most of the time.
for name in ("arc circle clear draw drawInstanced drawLayer ellipse line points polygon print "
    .. "printf rectangle"):gmatch("%a+") do
    local draw = graphics[name]
    graphics[name] = function(...) if frames == 0 then draw(...) end end
end
local new_canvas = graphics.newCanvas
graphics.newCanvas = function(...)
    local settings = select(-1, nil, ...) -- the last argument, if there is one
    if type(settings) == "table" then settings.msaa = nil end -- It is slow even with no drawing.
    return new_canvas(...)
end
-- This ends the frame of a loop that never returns. A loading screen reads no events, so goes on.
graphics.present = function() if has_read_events then next_frame() else poll(0.01) end end

-- A sound is silent, and lasts its length on the game's clock.
local Source, started = debug.getregistry().Source, setmetatable({}, { __mode = "k" })
Source.isPlaying = function(sound)
    local start = started[sound]
    return start ~= nil and (sound:isLooping() or clock - start < sound:getDuration())
end
Source.tell = function(sound)
    return sound:isPlaying() and (clock - started[sound]) % sound:getDuration() or 0
end
Source.play = function(sound) started[sound] = clock - sound:tell(); return true end
Source.stop = function(sound) started[sound] = nil end
Source.pause, love.audio.play = Source.stop, Source.play
love.audio.stop = function(sound)
    for other in pairs(started) do
        if other == sound or not sound then started[other] = nil end
    end
end

-- Files. LÖVE saves in the temporary folder; a file that plain Lua changes is copied there first.
local open, remove, rename = io.open, os.remove, os.rename
local copies, count = {}, 0

---@param path string
---@return string path the copy that this run may change
local function copy_of(path)
    if path:sub(1, #folder) == folder or path:match("^/dev/") then return path end
    if not copies[path] then
        copies[path], count = folder .. "/copy" .. count, count + 1
        local original = open(path, "rb")
        if original then
            local copy = assert(open(copies[path], "wb"))
            copy:write(original:read("*a") or "")
            copy:close()
            original:close()
        end
    end
    return copies[path]
end
for name in ("open input lines output dofile loadfile"):gmatch("%a+") do
    local owner = io[name] and io or _G
    local use = owner[name]
    owner[name] = function(...)
        local path, mode = ...
        if type(path) ~= "string" then return use(...) end
        local writes = name == "output" or name == "open" and (mode or "r"):find("[wa+]")
        return use(writes and copy_of(path) or copies[path] or path, select(2, ...))
    end
end
os.remove = function(path) return remove(copy_of(path)) end
os.rename = function(from, to) return rename(copy_of(from), copy_of(to)) end

-- The real game replaces the temporary one. LÖVE mounts only from its save folder, hence the link.
local files = love.filesystem
remove(files.getSource() .. "/conf.lua")
files.createDirectory("")
ffi.C.symlink(game, files.getSaveDirectory() .. "/game")
if not (files.mount("game", "") and files.getInfo("main.lua")) then
    fail(game .. " is not a folder or a .love file with main.lua in it")
end
files.setIdentity("game", true)
files.getSource = function() return game end
files.getSourceBaseDirectory = function() return game:match("(.*)/") end
package.loaded.conf = nil

xpcall(function()
    love.init() -- LÖVE's own start: conf.lua, the window and main.lua.
    loop = love.run()
    if frames == 0 then next_frame() end
    while type(loop) == "function" do
        local before, status = frames, loop()
        if status then finish(status) end
        if frames == before then next_frame() end
    end
    finish(loop)
end, function(problem) fail(debug.traceback(tostring(problem), 2)) end)
