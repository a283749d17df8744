import net from "node:net";

const LOOPBACK = new net.BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** Whether a name or an address can only mean this machine. Names are not looked up: DNS can be made to say anything. */
export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  return address.toLowerCase() === "localhost" || LOOPBACK.check(address, net.isIPv6(address) ? "ipv6" : "ipv4");
}
