-- Gives events to the game, both through its queue and through what it polls.
local keys = {
  back = "escape", enter = "return", shift = "lshift", ctrl = "lctrl", alt = "lalt",
  grave = "`", minus = "-", equal = "=", comma = ",", period = ".", slash = "/", backslash = "\\",
  semicolon = ";", apostrophe = "'", leftbracket = "[", rightbracket = "]",
}
for key in ("escape tab space backspace delete insert up down left right home end pageup pagedown"):gmatch("%S+") do
  keys[key] = key
end
for key in ("abcdefghijklmnopqrstuvwxyz0123456789"):gmatch(".") do keys[key] = key end
for n = 1, 12 do keys["f" .. n] = "f" .. n end

local x, y -- nil until an event moves the pointer; till then the real one counts
local buttons, held, scancodes = {}, {}, {}

-- The replacements are made at once, since a game may keep them in locals.
local function add_held(module, name, down)
  local real = module[name]
  module[name] = function(...)
    for _, which in ipairs(type((...)) == "table" and (...) or {...}) do
      if down[which] then return true end
    end
    return real(...)
  end
end

local mouse, keyboard = love.mouse, love.keyboard
if mouse then
  local get, set = mouse.getPosition, mouse.setPosition
  local function position()
    if x then return x, y end
    return get()
  end
  function mouse.setPosition(to_x, to_y)
    if x then x, y = to_x, to_y else set(to_x, to_y) end
  end
  mouse.getPosition = position
  function mouse.getX() return (position()) end
  function mouse.getY() return (select(2, position())) end
  function mouse.setX(to) mouse.setPosition(to, mouse.getY()) end
  function mouse.setY(to) mouse.setPosition(mouse.getX(), to) end
  add_held(mouse, "isDown", buttons)
end
if keyboard then
  add_held(keyboard, "isDown", held)
  add_held(keyboard, "isScancodeDown", scancodes)
end

local push, give = love.event.push, {}

function give.move(event)
  local scale = love.graphics.getDPIScale()
  local to_x, to_y = event.x / scale, event.y / scale
  if to_x ~= x or to_y ~= y then push("mousemoved", to_x, to_y, to_x - (x or to_x), to_y - (y or to_y), false) end
  x, y = to_x, to_y
end

local function button(name, down)
  return function(event)
    give.move(event)
    buttons[1] = down
    push(name, x, y, 1, false, 1)
  end
end
give.press, give.release = button("mousepressed", true), button("mousereleased", false)

function give.wheel(event)
  give.move(event)
  push("wheelmoved", event.dx, 0 - event.dy) -- up is positive in LÖVE
end

function give.blur() push("focus", false) end
function give.focus() push("focus", true) end

local function keystroke(name, down)
  return function(event)
    local key = keys[event.key]
    local scancode = keyboard and keyboard.getScancodeFromKey(key) or key
    held[key], scancodes[scancode] = down, down
    push(name, key, scancode, false)
  end
end
give.keydown, give.keyup = keystroke("keypressed", true), keystroke("keyreleased", false)

function give.text(event)
  for char in (event.text or ""):gmatch("[^\128-\191][\128-\191]*") do push("textinput", char) end
end

local function refusal(event)
  local kind = event.type
  if not give[kind] then return "unknown event type " .. tostring(kind) end
  if (kind == "keydown" or kind == "keyup") and not keys[event.key] then return "unknown key " .. tostring(event.key) end
  if kind == "move" or kind == "press" or kind == "wheel" then
    local width, height = love.graphics.getPixelDimensions()
    if event.x < 0 or event.y < 0 or event.x >= width or event.y >= height then
      return ("the point %d,%d is outside the %dx%d window"):format(event.x, event.y, width, height)
    end
  end
end

-- Gives all the events, or none and returns why.
return function(events)
  for _, event in ipairs(events) do
    local why = refusal(event)
    if why then return why end
  end
  for _, event in ipairs(events) do give[event.type](event) end
end
