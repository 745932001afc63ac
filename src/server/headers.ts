import type { IncomingHttpHeaders } from "node:http";
import type { KeyTest } from "./access.js";

export type HeaderList = [name: string, value: string][];

const OF_THE_CONNECTION = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings)$/;
/** Meant for this server, or able to send the request to another route than the one that was judged. */
const NOT_FOR_THE_PROVIDER =
  /^(host|expect|forwarded|x-(kevgate-.*|forwarded-.*|real-ip|.*method(-override)?|(original|rewrite)-url))$/;
/** True of the provider's address, and not of ours. */
const NOT_FOR_THE_CLIENT = /^(access-control-.*|alt-svc|strict-transport-security)$/;

function without(headers: IncomingHttpHeaders, dropped: RegExp): HeaderList {
  const named = String(headers.connection).toLowerCase().split(/ *, */);
  return Object.entries(headers)
    .filter(([name]) => !OF_THE_CONNECTION.test(name) && !dropped.test(name) && !named.includes(name))
    .flatMap(([name, values = []]) => [values].flat().map((value): HeaderList[number] => [name, value]));
}

/** The provider's credential goes on, and this server's own key never does. */
export function forProvider(headers: IncomingHttpHeaders, isKey: KeyTest): HeaderList {
  return without(headers, NOT_FOR_THE_PROVIDER).filter(([name, value]) => !(/auth|key/.test(name) && isKey(value)));
}

export function forClient(headers: IncomingHttpHeaders): HeaderList {
  return without(headers, NOT_FOR_THE_CLIENT);
}
