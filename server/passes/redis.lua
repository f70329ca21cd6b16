-- Each call of a Store, in one step. It mirrors file.go.
-- It returns a number from redis.go's list of refusals, and a count or balance.
local op = ARGV[1]
local DONE, ALLOWANCE, SPENT, NO_TAB, SHORT = 0, 1, 2, 3, 4

if op == 'crowd' then -- KEYS: the day's tenants.
  return {DONE, redis.call('SCARD', KEYS[1])}
end

if op == 'draw' then -- KEYS: the day's tenants, this tenant's batches.
  local life, tenant, batch, limit = ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
  if redis.call('SISMEMBER', KEYS[2], batch) == 1 then return {DONE, 0} end
  if redis.call('SCARD', KEYS[2]) >= limit then return {ALLOWANCE, 0} end
  redis.call('SADD', KEYS[1], tenant)
  redis.call('SADD', KEYS[2], batch)
  redis.call('PEXPIRE', KEYS[1], life)
  redis.call('PEXPIRE', KEYS[2], life)
  return {DONE, 0}
end

-- KEYS: the tab's balance, and for a deposit the day's spent passes.
local idle, amount = ARGV[2], tonumber(ARGV[3])
local balance = tonumber(redis.call('GET', KEYS[1]))

if op == 'deposit' then
  local life, tab = ARGV[4], ARGV[5]
  for i = 6, #ARGV do
    local owner = redis.call('HGET', KEYS[2], ARGV[i])
    if owner and owner ~= tab then return {SPENT, 0} end
  end
  local fresh = 0
  for i = 6, #ARGV do
    fresh = fresh + redis.call('HSETNX', KEYS[2], ARGV[i], tab)
  end
  if not balance and fresh == 0 then return {NO_TAB, 0} end
  redis.call('PEXPIRE', KEYS[2], life)
  balance = (balance or 0) + fresh * amount
else
  if not balance then return {NO_TAB, 0} end
  if op == 'hold' and balance < amount then return {SHORT, 0} end
  balance = balance - amount
end
redis.call('SET', KEYS[1], balance, 'PX', idle)
return {DONE, balance}
