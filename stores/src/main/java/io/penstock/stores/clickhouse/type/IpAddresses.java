package io.penstock.stores.clickhouse.type;

import io.penstock.spi.failure.BadRowException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** IP addresses in their usual text. No name is ever looked up. */
final class IpAddresses {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern V4 = Pattern.compile(String.join("\\.", OCTET, OCTET, OCTET, OCTET));
  private static final Pattern V6 = Pattern.compile("[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,44}");

  private static final Pattern ZEROS = Pattern.compile("(?:^|:)(0(?::0)+)(?::|$)");

  private IpAddresses() {}

  static int parseV4(String text) {
    Matcher octets = V4.matcher(text);
    if (!octets.matches()) {
      throw new BadRowException("the value is not an IPv4 address such as 192.0.2.1");
    }
    int address = 0;
    for (int i = 1; i <= octets.groupCount(); i++) {
      address = address << Byte.SIZE | Integer.parseInt(octets.group(i));
    }
    return address;
  }

  /** An IPv4 address is mapped, as the server would map it. */
  static byte[] parseV6(String text) {
    String literal = V4.matcher(text).matches() ? "::ffff:" + text : text;
    try {
      if (!V6.matcher(literal).matches()) {
        throw notV6();
      }
      // In brackets, the JDK takes it for nothing but a literal.
      byte[] address = InetAddress.getByName("[" + literal + "]").getAddress();
      return address.length == 16
          ? address
          : ByteBuffer.allocate(16).putLong(0).putInt(0xFFFF).put(address).array();
    } catch (UnknownHostException e) {
      throw notV6();
    }
  }

  static String spellV4(int address) {
    return (address >>> 24)
        + "."
        + (address >> 16 & 0xFF)
        + "."
        + (address >> 8 & 0xFF)
        + "."
        + (address & 0xFF);
  }

  /** In the canonical form of RFC 5952. */
  static String spellV6(byte[] address) {
    ByteBuffer bytes = ByteBuffer.wrap(address);
    if (bytes.getLong(0) == 0 && bytes.getInt(8) == 0xFFFF) {
      return "::ffff:" + spellV4(bytes.getInt(12));
    }
    StringJoiner groups = new StringJoiner(":");
    while (bytes.hasRemaining()) {
      groups.add(Integer.toHexString(bytes.getChar()));
    }
    String full = groups.toString();
    return ZEROS
        .matcher(full)
        .results()
        .reduce((a, b) -> b.group(1).length() > a.group(1).length() ? b : a)
        .map(longest -> full.substring(0, longest.start()) + "::" + full.substring(longest.end()))
        .orElse(full);
  }

  private static BadRowException notV6() {
    return new BadRowException("the value is not an IPv6 address such as 2001:db8::1");
  }
}
