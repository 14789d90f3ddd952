-- The two ways in which messages travel. Neither ever waits. A link has take(),
-- which returns a request's text or nil, and reply(id, text).
local links = {}

function links.folder(folder)
  local link = {}
  local function path(name) return folder .. "/" .. name end

  -- Returns why it failed, if it did.
  function link.write(name, bytes)
    local file, why = io.open(path(name), "wb")
    if not file then return why end
    local _, unwritten = file:write(bytes)
    local _, unclosed = file:close()
    return unwritten or unclosed
  end

  function link.take()
    local file = os.rename(path("request.json"), path("taken.json")) and io.open(path("taken.json"), "rb")
    if not file then return nil end
    local text = file:read("*a")
    file:close()
    os.remove(path("taken.json"))
    return text
  end

  function link.reply(id, text)
    if not link.write("reply.tmp", text) then os.rename(path("reply.tmp"), path("reply-" .. id .. ".json")) end
  end
  return link
end

function links.port(port)
  local server, why = require("socket").bind("127.0.0.1", port)
  if not server then error(("midwatch cannot listen on port %d (%s): choose another"):format(port, why), 0) end
  server:settimeout(0)
  local link, client, heard, unsent = {}, nil, "", ""

  local function flush()
    if unsent == "" then return end
    local sent, _, some = client:send(unsent)
    unsent = unsent:sub((sent or some) + 1)
  end

  function link.take()
    for newer in function() return (server:accept()) end do
      if client then client:close() end
      client, heard, unsent = newer, "", ""
      client:settimeout(0)
      client:setoption("tcp-nodelay", true)
    end
    if not client then return nil end
    flush()
    local line, _, some = client:receive("*l")
    if line then line, heard = heard .. line, "" else heard = heard .. some end
    return line
  end

  function link.reply(_, text)
    unsent = unsent .. text .. "\n"
    flush()
  end
  return link
end

return links
