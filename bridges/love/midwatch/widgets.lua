-- Collects the widgets that the game declares while it draws, in a frame that is asked about.
-- A box is {left, top, right, bottom} in the window's pixels.
local graphics = love.graphics
local widgets = {}
local NONE = {}
local nodes, parent -- in drawing order, and the open group; nil in any other frame

function widgets.record() nodes, parent = {}, {path = ""} end

function widgets.forget() nodes, parent = nil, nil end

local function join(a, b)
  if not (a and b) then return a or b end
  return {math.min(a[1], b[1]), math.min(a[2], b[2]), math.max(a[3], b[3]), math.max(a[4], b[4])}
end

local function overlap(a, b)
  local box = {math.max(a[1], b[1]), math.max(a[2], b[2]), math.min(a[3], b[3]), math.min(a[4], b[4])}
  return box[1] < box[3] and box[2] < box[4] and box or nil
end

-- Returns the box of a rectangle drawn now, and the part of it that shows, if any.
local function place(x, y, width, height)
  local surface, scale = graphics.getCanvas(), graphics.getDPIScale()
  if type(surface) == "table" then surface = surface[1][1] end -- a mipmap or a layer
  local lands = surface and parent.canvas or {0, 0, graphics.getDimensions()}
  local full_width, full_height = (surface or graphics).getDimensions(surface)
  local function point(px, py)
    px = math.floor((lands[1] + px * lands[3] / full_width) * scale + 0.5)
    py = math.floor((lands[2] + py * lands[4] / full_height) * scale + 0.5)
    return {px, py, px, py}
  end
  local function corner(dx, dy) return point(graphics.transformPoint(x + dx, y + dy)) end

  local box = join(join(corner(0, 0), corner(width, 0)), join(corner(0, height), corner(width, height)))
  local shown = overlap(box, join(point(0, 0), point(full_width, full_height)))
  shown = shown and overlap(shown, {0, 0, graphics.getPixelDimensions()})
  local left, top, clip_width, clip_height = graphics.getScissor()
  if shown and left then shown = overlap(shown, join(point(left, top), point(left + clip_width, top + clip_height))) end
  return box, shown
end

local function add(name, state, kind)
  local path = parent.path .. "/" .. tostring(name):gsub("/", "_")
  local node = {
    path = path, parent = parent, order = #nodes + 1,
    kind = tostring(state.kind or kind), text = state.text and tostring(state.text) or nil,
    hidden_by = parent.hidden_by or state.hidden and path,
    disabled = parent.disabled or state.disabled,
    passive = parent.passive or state.passive,
    canvas = state.canvas or parent.canvas,
  }
  nodes[node.order], node.last = node, node.order
  return node
end

function widgets.widget(name, x, y, width, height, state)
  if not nodes then return end
  local node = add(name, state or NONE, "Widget")
  node.box, node.shown = place(x, y, width, height)
  node.solid = not (node.passive or node.hidden_by) and node.shown
  local group = parent
  while group.parent do
    group.last = node.order
    if node.hidden_by == group.hidden_by or not node.hidden_by then
      group.box, group.shown = join(group.box, node.box), join(group.shown, node.shown)
    end
    group = group.parent
  end
end

function widgets.push(name, state)
  if nodes then parent = add(name, state or NONE, "Group") end
end

function widgets.pop()
  if nodes then parent = parent.parent or parent end
end

local function cover(node)
  local box = node.shown
  local x, y = (box[1] + box[3]) / 2, (box[2] + box[4]) / 2
  for order = #nodes, node.last + 1, -1 do
    local over = nodes[order].solid
    if over and x >= over[1] and x < over[3] and y >= over[2] and y < over[4] then return nodes[order].path end
  end
end

local function reach(node, with_cover)
  if node.hidden_by then return "hidden", node.hidden_by end
  if not node.shown then return "off_screen" end
  local by = with_cover and cover(node)
  if by then return "covered", by end
  return node.disabled and "disabled" or "reachable"
end

local function describe(node, with_cover)
  local box = node.shown or node.box or {0, 0, 0, 0}
  local told = {path = node.path, kind = node.kind, text = node.text, rect = {box[1], box[2], box[3] - box[1], box[4] - box[2]}}
  told.reach, told.by = reach(node, with_cover)
  return told
end

local function pattern(path)
  local names = path:gsub("[^/]+", function(name) return name == "*" and "[^/]*" or (name:gsub("%p", "%%%0")) end)
  return (path:sub(1, 1) == "/" and "^" or "/") .. names .. "$"
end

function widgets.find(paths)
  local found = {}
  for i, path in ipairs(paths) do
    local list, wanted = {}, pattern(path)
    for _, node in ipairs(nodes) do
      if node.path:find(wanted) then list[#list + 1] = describe(node, true) end
    end
    found[i] = list
  end
  return found
end

function widgets.all()
  local list = {}
  for i, node in ipairs(nodes) do list[i] = describe(node) end
  return list
end

return widgets
