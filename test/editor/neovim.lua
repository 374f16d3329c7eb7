-- Uses Firebreak as a person in Neovim would, and writes what it saw to seen.json.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'Timed out waiting for ' .. what)
end

local function rules()
  return vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(0))
end

local function open(file, line)
  vim.cmd.edit(file)
  wait_for('a finding in ' .. file, function() return #rules() > 0 end)
  vim.api.nvim_win_set_cursor(0, { line, 9 })
end

local function fix(id)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.data.fix == id and not action.title:find('roll%-up') end })
  wait_for(id, function() return vim.bo.modified and #rules() == 0 end)
  vim.cmd('silent wall')
end

local function use()
  open('src/laps.ts', 7)
  seen.transaction = rules()
  fix('use-increment')

  open('src/views.ts', 6)
  wait_for('an inlay hint', function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
  seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label[1].value
  local position = vim.lsp.util.make_position_params(0, 'utf-16')
  seen.hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', position, 60000)[1].result.contents.value

  vim.fn.writefile({ '{ "budgets": { "document": 5 } }' }, 'firebreak.json')
  wait_for('a config on disk to apply', function() return #rules() == 0 end)
  vim.fn.delete('firebreak.json')
  wait_for('its deletion to apply', function() return #rules() > 0 end)

  vim.fn.confirm = function(question)
    seen.question = question
    return 1
  end
  fix('shard-counter')
end

local succeeded, failure = pcall(use)
seen.failure = not succeeded and failure or nil
vim.fn.writefile({ vim.json.encode(seen) }, 'seen.json')
vim.cmd('qall!')
