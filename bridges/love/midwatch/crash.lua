-- Tells of a script error, whichever error handler the game has or sets later.
local print_at_start = print

local function prints_errors(handler)
  return print == print_at_start and type(handler) == "function"
    and debug.getinfo(handler, "S").source:find('[love "', 1, true)
end

return function(on_crash)
  local crashed = false
  local function guard(own)
    return function(message)
      local handler = own or love.errhand
      if not crashed then
        crashed = true
        on_crash()
        if not prints_errors(handler) then
          io.stdout:write("\n", debug.traceback("Error: " .. tostring(message), 2), "\n")
        end
      end
      if handler then return handler(message) end
    end
  end

  -- The field stays out of the table, so that each assignment to it is seen.
  local guarded = guard(love.errorhandler)
  love.errorhandler = nil
  setmetatable(love, {
    __index = function(_, key)
      if key == "errorhandler" then return guarded end
    end,
    __newindex = function(_, key, value)
      if key == "errorhandler" then guarded = guard(value) else rawset(love, key, value) end
    end,
  })
end
