-- For wrk: 1,000 users of 50 tenants, in turn. The requests are built once, to keep wrk's own cost low.
local requests, last = {}, 0

function init()
  for i = 1, 1000 do
    requests[i] = wrk.format(nil, nil, {
      ["X-User"] = "user-" .. i,
      ["X-Tenant"] = "tenant-" .. i % 50,
      ["X-Forwarded-For"] = "11.0." .. math.floor(i / 250) .. "." .. i % 250,
    })
  end
end

function request()
  last = last % #requests + 1
  return requests[last]
end
