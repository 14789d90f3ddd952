-- A game with its own loop, which updates in one frame of three. Its widgets tell what it has seen.
local graphics = love.graphics
if os.getenv("DENSE") then -- X11 has no such screen
  function graphics.getDPIScale() return 2 end
  function graphics.getDimensions() return 200, 150 end
end

local present = graphics.present
local midwatch = require("midwatch")
if present == graphics.present and not getmetatable(love) then
  print("untouched")
  love.event.quit()
end

if os.getenv("OWN_HANDLER") then
  function love.errorhandler()
    return function()
      graphics.present()
      love.timer.sleep(0.01)
    end
  end
end

local isDown, canvas = love.keyboard.isDown, graphics.newCanvas(100, 100)
local events, polled = {}, ""

function love.update()
  if isDown("f12") then error("the hull is breached") end
  polled = ("%d,%d %s %s %s"):format(love.mouse.getX(), love.mouse.getY(), love.mouse.isDown(1),
    isDown("a", "lctrl"), love.keyboard.isScancodeDown("return"))
end

local function draw()
  graphics.origin()
  graphics.clear(0, 0, 1)
  graphics.setColor(1, 0, 0)
  graphics.rectangle("fill", 0, 0, 10, 10)
  midwatch.widget("Polled", 0, 0, 10, 10, {text = polled})
  midwatch.widget("Events", 0, 0, 10, 10, {text = table.concat(events, "; "), passive = true})
  midwatch.push("Hud", {hidden = true})
  midwatch.widget("Map", 0, 0, 10, 10, {hidden = true})
  midwatch.pop()
  midwatch.push("Shop", {disabled = true})
  midwatch.widget("Buy (1)", 20, 0, 10, 10)
  midwatch.widget("Sell", 40, 0, 10, 10)
  midwatch.pop()
  midwatch.widget("Dialog", 35, 0, 50, 10)
  midwatch.widget("Away", 500, 0, 10, 10)
  graphics.setScissor(0, 20, 15, 100)
  midwatch.widget("Clipped", 10, 20, 10, 10)
  graphics.setScissor()
  graphics.setCanvas(canvas)
  midwatch.push("Canvas", {canvas = {100, 50, 200, 200}})
  midwatch.widget("Small", 10, 10, 5, 5)
  midwatch.pop()
  graphics.setCanvas()
  graphics.translate(60, 40)
  graphics.rotate(math.pi / 2)
  graphics.scale(2)
  midwatch.widget("Turned", 0, 0, 20, 10)
end

local heard = {mousepressed = true, mousereleased = true, wheelmoved = true, keypressed = true, textinput = true}

function love.run()
  local frames = 0
  return function()
    love.event.pump()
    for name, a, b in love.event.poll() do
      if name == "quit" then return 0 end
      if heard[name] then events[#events + 1] = name == "textinput" and a or table.concat({name, a, b}, " ") end
    end
    frames = frames + 1
    if frames % 3 == 0 then love.update() end
    draw()
    graphics.present()
    love.timer.sleep(0.005)
  end
end
