import { refuseRequest, type HttpRequest } from "@millrace/core";
import { charsetNamed, markLength, type Charset } from "@millrace/lines";

export function charsetOf({ charset = "UTF-8" }: HttpRequest): Charset {
  try {
    return charsetNamed(charset);
  } catch {
    throw refuseRequest("Content-Type names a charset that Millrace does not know", 415);
  }
}

/** The body in UTF-8, with no byte order mark. UTF-8 itself is not copied or checked. */
export function utf8Of(request: HttpRequest): Buffer {
  const { body } = request;
  if (body[0] === 0x1f && body[1] === 0x8b)
    throw refuseRequest("the body is gzip, but the request lacks Content-Encoding: gzip");
  const encoding = charsetOf(request).encodingOf(body);
  if (encoding.isUtf8 && body[0]! >= 0xfe && body[0]! + body[1]! === 0xfe + 0xff)
    throw refuseRequest("the body is UTF-16, but Content-Type lacks charset=UTF-16");
  const text = body.subarray(markLength(body, encoding));
  return encoding.isUtf8 ? text : Buffer.from(encoding.decode(text));
}
