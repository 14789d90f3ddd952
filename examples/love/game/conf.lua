-- Your own game has a copy of the folder `midwatch` beside main.lua, and needs no path.
local bridge = love.filesystem.getSource() .. "/../../../bridges/love/"
package.path = bridge .. "?.lua;" .. bridge .. "?/init.lua;" .. package.path

function love.conf(t)
  t.window.title, t.window.width, t.window.height = "Ferry", 640, 360
  t.modules.audio = false
end
