-- Types in the buffer that Neovim was started with, uses the server's features, and prints
-- what it saw.

local seen = {}

local function await(what, condition)
  assert(vim.wait(120000, condition, 10), 'Neovim never showed ' .. what)
end

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  return select(2, next(assert(vim.lsp.buf_request_sync(0, method, params, 120000)))).result
end

local function readFinding()
  await('a finding', function() return #vim.diagnostic.get(0) > 0 end)
  local finding = vim.diagnostic.get(0)[1]
  local line = vim.fn.getline(finding.lnum + 1)
  seen.finding = { finding.code, line:sub(finding.col + 1, finding.end_col) }
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  return finding.lnum
end

-- Neovim draws inlay hints from 0.10 on. An older one can only ask for them.
local function readHint(line)
  local range = { start = { line = line, character = 0 }, ['end'] = { line = line, character = 999 } }
  if vim.lsp.inlay_hint then
    local function shown() return vim.lsp.inlay_hint.get({ bufnr = 0, range = range })[1] end
    vim.lsp.inlay_hint.enable()
    await('a hint', function() return shown() ~= nil end)
    seen.hint = shown().inlay_hint.label
  else
    seen.hint = ask('textDocument/inlayHint', { range = range })[1].label
  end
end

local function fix()
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.lsp.buf.code_action()
  await('that the finding is gone', function() return #vim.diagnostic.get(0) == 0 end)
  seen.text = table.concat(vim.fn.getline(1, '$'), '\n') .. '\n'
end

local function rename()
  vim.fn.setline(4, { 'v_sum = 1', 'v_mov_b32 v[v_sum], 0' })
  vim.api.nvim_win_set_cursor(0, { 5, 13 })
  vim.lsp.buf.rename('v_total')
  await('the new name', function() return vim.fn.getline(4) ~= 'v_sum = 1' end)
  seen.renamed = vim.fn.getline(4, 5)
end

local function complete()
  vim.fn.setline(5, 'v_mov_b32 v[v_to')
  seen.completions = vim.tbl_map(function(item) return item.label end,
    ask('textDocument/completion', { position = { line = 4, character = 16 } }))
end

-- The source that includes this file is on disk, and is not open.
local function readIncludedFile()
  vim.cmd('edit! ' .. vim.fn.fnameescape(vim.fn.expand('%:p:h') .. '/part.inc'))
  vim.bo.filetype = 'asm'
  await('a finding in the include', function() return #vim.diagnostic.get(0) > 0 end)
  local finding = vim.diagnostic.get(0)[1]
  seen.included = { finding.code, finding.lnum }
end

local isDone, problem = pcall(function()
  await('a client', function()
    local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
    return client ~= nil and client.initialized == true
  end)
  vim.fn.setline(4, '/* é😀 */ v_add_u32 v9, v0, v0')
  readHint(readFinding())
  fix()
  rename()
  complete()
  readIncludedFile()
end)
io.stdout:write(vim.fn.json_encode(isDone and seen or { problem = problem }))
vim.cmd('qall!')
