-- As much of JSON as the protocol uses: whole numbers, and no empty objects in replies.
local utf8 = require("utf8")
local json = {}

local function escape(char) return ("\\u%04x"):format(char:byte()) end

function json.encode(value)
  if type(value) == "number" then return ("%.0f"):format(value) end
  if type(value) == "string" then return '"' .. value:gsub('[%z\1-\31"\\]', escape) .. '"' end
  local parts = {}
  if value[1] ~= nil or next(value) == nil then
    for i, item in ipairs(value) do parts[i] = json.encode(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json.encode(key) .. ":" .. json.encode(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local controls = {b = "\b", f = "\f", n = "\n", r = "\r", t = "\t"}
local words = {["true"] = true, ["false"] = false}

-- Raises an error if the text is not JSON.
function json.decode(text)
  local at = 1
  local function take(pattern)
    local _, last, found = text:find("^(" .. pattern .. ")", at)
    if last then at = last + 1 end
    return found
  end
  local function token(pattern) return take("%s*") and take(pattern) end
  local function need(found) return found or error("not JSON at byte " .. at, 0) end

  local function escaped()
    local unit = take("\\u%x%x%x%x")
    if not unit then
      local char = need(take("\\.")):sub(2)
      return controls[char] or char
    end
    local code = tonumber(unit:sub(3), 16)
    local low = code >= 0xD800 and code < 0xDC00 and take("\\u[dD][c-fC-F]%x%x")
    if low then code = 0x10000 + (code - 0xD800) * 0x400 + tonumber(low:sub(3), 16) - 0xDC00 end
    return utf8.char(code)
  end

  local value
  local function members(close, keyed)
    local all = {}
    if token(close) then return all end
    repeat
      local key = #all + 1
      if keyed then
        key = value()
        need(token(":"))
      end
      all[key] = value()
    until not token(",")
    need(token(close))
    return all
  end

  function value()
    if token("{") then return members("}", true) end
    if take("%[") then return members("%]") end
    if take('"') then
      local parts = {}
      while not take('"') do parts[#parts + 1] = take('[^"\\]+') or escaped() end
      return table.concat(parts)
    end
    local word = need(take("[%w.+-]+"))
    return tonumber(word) or words[word]
  end
  return value()
end

return json
