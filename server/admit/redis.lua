-- One tenant's admission, in one step and by the server's clock. It mirrors memory.go.
-- It returns a reason, a wait, the epoch, and the tokens of the day and of the month.
local buckets, slots, idMark, epochKey = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local op, instance, knownEpoch = ARGV[1], ARGV[2], tonumber(ARGV[3])
local rpm, tpm, concurrency = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local requests, tokens = tonumber(ARGV[7]), tonumber(ARGV[8])
local slotLife, idLife, recovery = tonumber(ARGV[9]), tonumber(ARGV[10]), tonumber(ARGV[11])
-- A count is kept long enough for passes, which are paid for three days ahead.
local day = {key = KEYS[5], limit = tonumber(ARGV[12]), copy = tonumber(ARGV[13]), used = 0, life = 5 * 86400}
local month = {key = KEYS[6], limit = tonumber(ARGV[14]), copy = tonumber(ARGV[15]), used = 0, life = 35 * 86400}
local firstSlot = 16
local budgets = (day.limit > 0 or month.limit > 0) and {day, month} or {}
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000

-- The epoch is when this Redis was first used, or was last found empty.
local epoch = tonumber(redis.call('GET', epochKey))
if not epoch then
  epoch = math.floor(now)
  redis.call('SET', epochKey, string.format('%d', epoch))
end

local function reply(reason, wait) return {reason, wait, epoch, day.used, month.used} end

local function add(used, amount, perMinute)
  if perMinute == 0 then return 0 end
  return math.max(used + amount, 0)
end

local function wait(used, amount, perMinute)
  if amount == 0 or perMinute == 0 then return 0 end
  return math.ceil(math.max(used + amount - perMinute, 0) / perMinute * 60000)
end

local function spent(budget) return budget.limit > 0 and budget.used + math.max(tokens, 1) > budget.limit end

local function spend(budget, amount)
  budget.used = math.max(budget.used + amount, 0)
  redis.call('HSET', budget.key, 'tokens', budget.used)
  redis.call('EXPIRE', budget.key, budget.life)
end

-- Each instance offers its own copy once, which restores a count that Redis has lost.
for _, budget in ipairs(budgets) do
  budget.used = tonumber(redis.call('HGET', budget.key, 'tokens')) or 0
  if redis.call('HSETNX', budget.key, instance, '') == 1 then spend(budget, math.max(budget.copy - budget.used, 0)) end
end

local stored = redis.call('HMGET', buckets, 'requests', 'tokens', 'updated')
local minutes = math.max(now - (tonumber(stored[3]) or now), 0) / 60000
local usedRequests = add(tonumber(stored[1]) or 0, -minutes * rpm, rpm)
local usedTokens = add(tonumber(stored[2]) or 0, -minutes * tpm, tpm)

if op == 'take' then
  if idLife > 0 and redis.call('EXISTS', idMark) == 1 then return reply(1, 0) end
  if spent(month) then return reply(6, 0) end
  if spent(day) then return reply(5, 0) end
  local forRequests, forTokens = wait(usedRequests, requests, rpm), wait(usedTokens, tokens, tpm)
  if forTokens > forRequests then return reply(4, forTokens) end
  if forRequests > 0 then return reply(3, forRequests) end
  if requests > 0 then redis.call('ZREMRANGEBYSCORE', slots, '-inf', now) end
  if requests > 0 and concurrency > 0 then
    if redis.call('ZCARD', slots) >= concurrency then return reply(2, 0) end
    -- The slots of running requests were lost, and come back with the next renewals.
    if knownEpoch > 0 and knownEpoch ~= epoch and now < epoch + recovery then
      return reply(7, math.min(math.ceil(epoch + recovery - now), recovery))
    end
  end
  if idLife > 0 then redis.call('SET', idMark, '', 'PX', idLife) end
end

for i = firstSlot, #ARGV do
  if op == 'release' then
    redis.call('ZREM', slots, ARGV[i])
  else
    redis.call('ZADD', slots, now + slotLife, ARGV[i])
  end
end
if op ~= 'release' then redis.call('PEXPIRE', slots, slotLife) end

if requests ~= 0 or tokens ~= 0 then
  usedRequests, usedTokens = add(usedRequests, requests, rpm), add(usedTokens, tokens, tpm)
  redis.call('HSET', buckets, 'requests', usedRequests, 'tokens', usedTokens, 'updated', now)
  -- The record goes once both buckets are full again.
  local life = math.max(usedRequests / math.max(rpm, 1), usedTokens / math.max(tpm, 1)) * 60000
  redis.call('PEXPIRE', buckets, math.min(math.ceil(life) + 1000, 2 ^ 40))
  for _, budget in ipairs(budgets) do spend(budget, tokens) end
end
return reply(0, 0)
