// Loaded into each Node process that runs an example, so that a provider's default address is never reached.
import dns from "node:dns";

const { lookup } = dns;
dns.lookup = (host, ...rest) => {
  if (host !== "127.0.0.1") throw new Error(`an example tried to reach ${host}`);
  return lookup(host, ...rest);
};
