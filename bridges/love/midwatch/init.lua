-- The midwatch bridge for LÖVE 11; see docs/love.md. Unless a test has switched
-- it on, it changes nothing and its three functions are empty.
local here = (...):gsub("%.init$", "")

local folder, port = os.getenv("MIDWATCH_BRIDGE") or "", nil
for _, word in ipairs(arg or {}) do
  port = tonumber(word:match("^%-%-midwatch%-bridge=(%d+)$") or "") or port
end
if folder == "" and not port then
  local function nothing() end
  return {widget = nothing, push = nothing, pop = nothing}
end

local function part(name) return require(here .. "." .. name) end
local links, widgets = part("links"), part("widgets")

io.stdout:setvbuf("no") -- a pipe would get nothing until the game ends
local stop = part("serve")(port and links.port(port) or links.folder(folder), part("json"), part("input"), widgets)
part("crash")(stop)

return {widget = widgets.widget, push = widgets.push, pop = widgets.pop}
