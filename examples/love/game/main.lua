-- Ferry: load crates and row them across. Its interface is immediate-mode, and polls the mouse.
local midwatch = require("midwatch")
local graphics = love.graphics

local CAPACITY, FAR_SHORE = 2, 200
local screen, captain, crates, boat = "Title", "", 0, 0
local was_down, clicked = false, false

local function enter(name)
  screen = name
  print("state " .. name)
end

local function label(name, text, x, y)
  midwatch.widget(name, x, y, 140, 16, {kind = "Label", text = text, passive = true})
  graphics.setColor(1, 1, 1)
  graphics.print(text, x, y)
end

local function button(text, x, y, disabled)
  local width, height = 80, 24
  midwatch.widget(text, x, y, width, height, {kind = "Button", text = text, disabled = disabled})
  graphics.setColor(disabled and {0.3, 0.3, 0.3} or {0.75, 0.4, 0.1})
  graphics.rectangle("fill", x, y, width, height, 4)
  graphics.setColor(1, 1, 1)
  graphics.printf(text, x, y + 5, width, "center")
  local px, py = graphics.inverseTransformPoint(love.mouse.getPosition())
  return clicked and not disabled and px >= x and px < x + width and py >= y and py < y + height
end

local screens = {}

function screens.Title()
  label("Captain", "Captain: " .. captain, 120, 40)
  if button("Play", 120, 70) then enter("River") end
  if button("Quit", 120, 104) then love.event.quit() end
end

function screens.River()
  graphics.setColor(0.45, 0.3, 0.15)
  graphics.polygon("fill", 20 + boat, 100, 100 + boat, 100, 88 + boat, 116, 32 + boat, 116)
  graphics.setColor(0.9, 0.8, 0.4)
  for n = 1, crates do graphics.rectangle("fill", 22 + boat + 20 * n, 84, 16, 16) end
  label("Cargo", ("Crates: %d of %d"):format(crates, CAPACITY), 10, 10)
  if button("Load", 10, 146, crates == CAPACITY) then crates = crates + 1 end
end

function love.load()
  graphics.setBackgroundColor(0.08, 0.2, 0.32)
  enter("Title")
end

function love.textinput(text)
  if screen == "Title" then captain = captain .. text end
end

function love.keypressed(key)
  if key == "escape" then
    crates, boat = 0, 0
    enter("Title")
  end
end

function love.update(dt)
  local down = love.mouse.isDown(1)
  clicked, was_down = was_down and not down, down
  if screen == "River" and boat < FAR_SHORE and love.keyboard.isDown("right") then
    boat = math.min(boat + 500 * dt, FAR_SHORE)
    if boat == FAR_SHORE then print(("delivered %d crates"):format(crates)) end
  end
end

function love.draw()
  graphics.scale(2)
  midwatch.push(screen)
  screens[screen]()
  midwatch.pop()
end
