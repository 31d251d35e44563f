package io.penstock.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.servers.TcpProxy;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A proxy in front of the server that a fixture's URL names. */
public final class Detour implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("//([^/:]+):(\\d+)");

  private final TcpProxy proxy;
  private final String url;

  public Detour(Map<String, String> settings) {
    Matcher address = ADDRESS.matcher(settings.get("connection.url"));
    assertThat(address.find()).isTrue();
    proxy = new TcpProxy(address.group(1), Integer.parseInt(address.group(2)));
    url = address.replaceFirst("//" + proxy.host() + ":" + proxy.port());
  }

  public TcpProxy proxy() {
    return proxy;
  }

  /** The fixture's URL, by way of the proxy. */
  public String url() {
    return url;
  }

  @Override
  public void close() {
    proxy.close();
  }
}
