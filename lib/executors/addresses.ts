import ipaddr from 'ipaddr.js';

/** `forbidden` is what no name may lead to: link-local, multicast and reserved ranges, and clouds' metadata services. */
export type AddressClass = 'public' | 'private' | 'forbidden';

const PRIVATE = ['private', 'loopback', 'uniqueLocal', 'carrierGradeNat', 'benchmarking'];
/** Those outside the link-local range: Alibaba Cloud's, AWS's and Google Cloud's over IPv6, and Azure's wire server. */
const METADATA = ['100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254', '168.63.129.16'];
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** Reserved for benchmarks, and handed out by proxies that answer DNS themselves. */
const BENCHMARKING = ipaddr.parseCIDR('198.18.0.0/15');

export function classifyAddress(text: string): AddressClass {
  if (!ipaddr.isValid(text)) return 'forbidden';
  const address = ipaddr.process(text);
  const range = address.range();
  // A NAT64 gateway connects to the IPv4 address in the last four bytes.
  if (range === 'rfc6052') return classifyAddress(address.toByteArray().slice(-4).join('.'));
  if (METADATA.includes(address.toString())) return 'forbidden';
  if (PRIVATE.includes(range) || (address.kind() === 'ipv4' && address.match(BENCHMARKING))) return 'private';
  return range === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6))
    ? 'public'
    : 'forbidden';
}
