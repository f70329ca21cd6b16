-- One tenant's admission, in one step and by the server's clock. It mirrors memory.go.
-- KEYS: the buckets, the slots, the request id's mark.
-- ARGV: operation, rpm, tpm, concurrency, requests, tokens, slot life, id life, slots...
local op = ARGV[1]
local rpm, tpm, concurrency = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local requests, tokens = tonumber(ARGV[5]), tonumber(ARGV[6])
local slotLife, idLife = tonumber(ARGV[7]), tonumber(ARGV[8])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000

local function add(used, amount, perMinute)
  if perMinute == 0 then return 0 end
  return math.max(used + amount, 0)
end

local function wait(used, amount, perMinute)
  if amount == 0 or perMinute == 0 then return 0 end
  return math.ceil(math.max(used + amount - perMinute, 0) / perMinute * 60000)
end

local stored = redis.call('HMGET', KEYS[1], 'requests', 'tokens', 'updated')
local minutes = math.max(now - (tonumber(stored[3]) or now), 0) / 60000
local usedRequests = add(tonumber(stored[1]) or 0, -minutes * rpm, rpm)
local usedTokens = add(tonumber(stored[2]) or 0, -minutes * tpm, tpm)

if op == 'take' then
  if idLife > 0 and redis.call('EXISTS', KEYS[3]) == 1 then return {1, 0} end
  local forRequests, forTokens = wait(usedRequests, requests, rpm), wait(usedTokens, tokens, tpm)
  if forTokens > forRequests then return {4, forTokens} end
  if forRequests > 0 then return {3, forRequests} end
  if requests > 0 then
    redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
    if concurrency > 0 and redis.call('ZCARD', KEYS[2]) >= concurrency then return {2, 0} end
  end
  if idLife > 0 then redis.call('SET', KEYS[3], '', 'PX', idLife) end
end

for i = 9, #ARGV do
  if op == 'take' then
    redis.call('ZADD', KEYS[2], now + slotLife, ARGV[i])
  elseif op == 'renew' then
    redis.call('ZADD', KEYS[2], 'XX', now + slotLife, ARGV[i])
  else
    redis.call('ZREM', KEYS[2], ARGV[i])
  end
end
if op ~= 'release' then redis.call('PEXPIRE', KEYS[2], slotLife) end

if requests ~= 0 or tokens ~= 0 then
  usedRequests, usedTokens = add(usedRequests, requests, rpm), add(usedTokens, tokens, tpm)
  redis.call('HSET', KEYS[1], 'requests', usedRequests, 'tokens', usedTokens, 'updated', now)
  -- The record goes once both buckets are full again.
  local life = math.max(usedRequests / math.max(rpm, 1), usedTokens / math.max(tpm, 1)) * 60000
  redis.call('PEXPIRE', KEYS[1], math.min(math.ceil(life) + 1000, 2 ^ 40))
end
return {0, 0}
