-- Answers requests from love.graphics.present, which ends a frame in any love.run.
local PROTOCOL = 1
local KEPT_FRAMES = 36000 -- ten minutes at 60 a second
-- A loop with a fixed step can draw without updating, and a paused one may never update.
local UPDATE_WAIT = 0.25

local clock = (love.timer or require("love.timer")).getTime

-- Returns a function that tells whether love.update has run since, or is overdue.
local function watch_update()
  local update, due, ran = love.update, clock() + UPDATE_WAIT, false
  if not update then return function() return true end end
  local function spy(...)
    ran = true
    return update(...)
  end
  love.update = spy
  return function()
    if not ran and clock() < due then return false end
    if love.update == spy then love.update = update end
    return true
  end
end

-- Starts to serve, and returns the function that stops it.
return function(link, json, input, widgets)
  local frame, told, micros, began = 0, 0, {}, nil
  local busy, stopped = false, false
  local after_draw -- what the request in hand does once a frame is drawn
  local ops = {}

  function ops.hello(_, answer) answer({protocol = PROTOCOL}) end

  function ops.ping(_, answer) answer({}) end

  function ops.frames(_, answer)
    local times = {}
    for n = math.max(told + 1, frame - KEPT_FRAMES + 1, 2), frame do times[#times + 1] = micros[n % KEPT_FRAMES] end
    told = frame
    answer({frame_us = times})
  end

  function ops.capture(_, answer)
    if not link.write then return answer({error = "a picture cannot be sent over a port"}) end
    love.graphics.captureScreenshot(function(picture)
      if stopped then return end
      local width, height = picture:getDimensions()
      local why = link.write("picture.rgba", picture:getString())
      picture:release()
      answer({width = width, height = height, error = why})
    end)
  end

  function ops.input(request, answer)
    local why = input(request.events or {})
    if why then return answer({error = why}) end
    local updated = watch_update()
    function after_draw()
      if updated() then answer({}) end
    end
  end

  local function look(answer, search)
    widgets.record()
    function after_draw()
      local width, height = love.graphics.getPixelDimensions()
      answer({width = width, height = height, found = search()})
    end
  end

  function ops.widgets(request, answer)
    look(answer, function() return widgets.find(request.paths or {}) end)
  end

  function ops.tree(_, answer)
    look(answer, function() return {widgets.all()} end)
  end

  local function take()
    local text = link.take()
    if not text then return end
    local ok, request = pcall(json.decode, text)
    if not ok or type(request) ~= "table" or type(request.id) ~= "string" then return end
    local function answer(reply)
      busy, after_draw = false, nil
      widgets.forget()
      reply.id, reply.frame = request.id, frame
      link.reply(request.id, json.encode(reply))
    end
    busy = true
    local op = ops[request.op]
    if op then op(request, answer) else answer({error = "unknown op " .. tostring(request.op)}) end
  end

  local present = love.graphics.present
  function love.graphics.present(...)
    if stopped then return present(...) end -- the error screen draws too
    frame = frame + 1
    if after_draw then after_draw() end
    present(...)
    local now = clock()
    micros[frame % KEPT_FRAMES], began = began and (now - began) * 1e6, now
    if not busy then take() end
  end

  return function()
    stopped = true
    widgets.forget()
  end
end
