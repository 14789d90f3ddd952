package.path = "./?/init.lua;" .. package.path

function love.conf(t)
  t.window.width, t.window.height = 400, 300
  t.modules.audio = false
end
