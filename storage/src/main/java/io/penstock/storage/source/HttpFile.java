package io.penstock.storage.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.failure.FatalException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The body of an HTTP or HTTPS URL. It is read in ranges if the server can vouch for them. */
final class HttpFile implements SourceFile.Opener {
  private static final int MAX_REDIRECTS = 5;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** For each way of signing a URL: its signature, and the parameters that differ each time. */
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "X-Amz-Signature=", "X-Amz-.*",
          "X-Goog-Signature=", "X-Goog-.*",
          "Signature=",
              "(Signature|Expires|Policy|Key-Pair-Id|AWSAccessKeyId|GoogleAccessId|x-amz-security-token)=.*",
          "sig=", "(sig|st|se|sv|sp|sr|spr|si|sk[a-z]+)=.*");

  private final Address address;
  private final Access access;
  private final URI uri;

  /** The strong entity tag that every range must have; null if ranges are not used. */
  private @Nullable String tag;

  HttpFile(Address address, Access access) {
    this.address = address;
    this.access = access;
    try {
      uri = new URI(address.scheme() + "://" + address.server() + address.path());
    } catch (URISyntaxException e) {
      throw new FatalException(
          "The URL at " + address + " is malformed: " + e.getReason() + ". Percent-encode it.");
    }
  }

  /** Asks for the first byte, as a signed URL allows no HEAD. */
  SourceFile describe() throws IOException {
    HttpURLConnection response = get("bytes=0-0");
    try {
      Matcher range =
          Pattern.compile("bytes 0-0/(\\d{1,18})")
              .matcher(String.valueOf(response.getHeaderField("Content-Range")));
      String entityTag = response.getHeaderField("ETag");
      long size = range.matches() ? Long.parseLong(range.group(1)) : SourceFile.UNKNOWN;
      if (size != SourceFile.UNKNOWN && entityTag != null && !entityTag.startsWith("W/")) {
        tag = entityTag;
        return new SourceFile(name(), uri.getPath(), size, entityTag, SourceFile.Kind.RANGED, this);
      }
      return new SourceFile(name(), uri.getPath(), size, "", SourceFile.Kind.STREAMED, this);
    } finally {
      response.disconnect();
    }
  }

  @Override
  public InputStream open(long offset, long length) throws IOException {
    boolean toEnd = length == Long.MAX_VALUE;
    boolean whole = offset == 0 && toEnd;
    HttpURLConnection response =
        get(whole ? null : "bytes=" + offset + "-" + (toEnd ? "" : offset + length - 1));
    boolean asAsked =
        whole
            ? response.getResponseCode() == HttpURLConnection.HTTP_OK
            : String.valueOf(response.getHeaderField("Content-Range"))
                .startsWith("bytes " + offset + "-");
    if (!asAsked || (tag != null && !tag.equals(response.getHeaderField("ETag")))) {
      response.disconnect();
      throw new IOException("it changed while it was read, or the server sent another part of it");
    }
    // The JDK takes a body that ends early for a whole one.
    return new CountedInput(
        response.getInputStream(), bytes -> {}, response.getContentLengthLong());
  }

  /** A query may hold a secret, so only its digest shows. */
  private String name() {
    List<String> parameters =
        new ArrayList<>(List.of(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&")));
    SIGNATURES.forEach(
        (signature, passing) -> {
          if (parameters.stream().anyMatch(parameter -> parameter.startsWith(signature))) {
            parameters.removeIf(parameter -> parameter.matches(passing));
          }
        });
    String query = String.join("&", parameters);
    return address + uri.getRawPath() + (query.isEmpty() ? "" : "?" + Digest.of(query));
  }

  /**
   * Follows redirects itself: the JDK would not go from HTTP to HTTPS, and would pass the password
   * on.
   */
  private HttpURLConnection get(@Nullable String range) throws IOException {
    URI at = uri;
    for (int redirects = 0; ; redirects++) {
      HttpURLConnection request = request(at, range);
      int status = request.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK
          || status == HttpURLConnection.HTTP_PARTIAL
          || status == RANGE_NOT_SATISFIABLE) {
        return request;
      }
      String location = request.getHeaderField("Location");
      request.disconnect();
      if (!REDIRECTS.contains(status) || location == null || redirects == MAX_REDIRECTS) {
        throw new IOException("the server answers with status " + status);
      }
      at = redirected(at, location);
    }
  }

  private static URI redirected(URI from, String location) throws IOException {
    try {
      URI to = from.resolve(new URI(location));
      if ("https".equals(to.getScheme())
          || ("http".equals(to.getScheme()) && "http".equals(from.getScheme()))) {
        return to;
      }
    } catch (URISyntaxException e) {
      throw new IOException("the server redirects to a malformed URL");
    }
    throw new IOException("the server redirects to a URL without TLS");
  }

  private HttpURLConnection request(URI at, @Nullable String range) throws IOException {
    access.requireSecure(at.getScheme().equals("https"), name(), "Use https://.");
    HttpURLConnection request = (HttpURLConnection) at.toURL().openConnection();
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(access.timeoutMillis());
    request.setReadTimeout(access.timeoutMillis());
    request.setRequestProperty("Accept", "*/*");
    request.setRequestProperty("Accept-Encoding", "identity");
    if (range != null) {
      request.setRequestProperty("Range", range);
    }
    if (address.user() != null
        && at.getScheme().equals(uri.getScheme())
        && Objects.equals(at.getAuthority(), uri.getAuthority())) {
      String login = address.user() + ":" + Objects.requireNonNullElse(address.password(), "");
      request.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    return request;
  }
}
