// A preload (node --require) that keeps every TCP listener on 127.0.0.1. The official everything
// server and the conformance mocks listen on all interfaces, and have no option for the host.
"use strict";
const dns = require("node:dns");
const net = require("node:net");

const HOST = "127.0.0.1";
const listen = net.Server.prototype.listen;

function onLoopback(args) {
  const first = args[0];
  const callbacks = args.filter((arg) => typeof arg === "function");
  if (first !== null && typeof first === "object") {
    const isTcp = !("path" in first || "fd" in first || first._handle || first.handle);
    return isTcp ? [{ port: 0, ...first, host: HOST }, ...callbacks] : args;
  }
  if (typeof first === "string" && Number.isNaN(Number(first))) return args; // a Unix socket
  return [{ port: typeof first === "function" ? 0 : Number(first ?? 0), host: HOST }, ...callbacks];
}

net.Server.prototype.listen = function (...args) {
  // Naming a host would put off the bind, and some callers read the port right after listen(0).
  const lookup = dns.lookup;
  dns.lookup = (_name, options, callback = options) =>
    options?.all ? callback(null, [{ address: HOST, family: 4 }]) : callback(null, HOST, 4);
  try {
    return listen.apply(this, onLoopback(args));
  } finally {
    dns.lookup = lookup;
  }
};
