-- Works on an unsaved .mcp.json as a user would, and writes what it saw to seen.json.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 5), "no " .. what)
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function show_and_fix()
  vim.cmd.edit(".mcp.json")
  await("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  seen.encoding = vim.lsp.get_clients()[1].offset_encoding
  local line = '{"mcpServers": {"é日本😀": {"command": "demo-mcp", "arg": ["x"],'
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { line, '"env": {}}}}' })
  await("finding", function() return #vim.diagnostic.get(0) > 0 end)

  local found = vim.diagnostic.get(0)[1]
  seen.rule = found.code
  seen.marked = line:sub(found.col + 1, found.end_col)
  vim.api.nvim_win_set_cursor(0, { 1, found.col })
  vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })
  await("fix", function() return #vim.diagnostic.get(0) == 0 end)
  seen.fixed = lines()[1]
end

local function finish(failure)
  seen.failure = failure
  seen.completed = lines()[1]
  seen.is_unsaved = vim.bo.modified
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
  vim.cmd("qall!")
end

-- Completion needs real insert mode, so these keys go through the main loop.
local function complete()
  vim.api.nvim_create_autocmd({ "TextChangedI", "TextChangedP" }, {
    callback = function()
      return lines()[1]:find('"timeout"') and vim.api.nvim_input("5000,<Esc>") > 0
    end,
  })
  vim.api.nvim_create_autocmd("InsertLeave", { callback = function() finish() end })
  vim.api.nvim_input('A "tim<C-x><C-o>')
  vim.defer_fn(function() finish("no completion") end, 20000)
end

vim.schedule(function()
  local worked, failure = pcall(show_and_fix)
  if worked then complete() else finish(failure) end
end)
