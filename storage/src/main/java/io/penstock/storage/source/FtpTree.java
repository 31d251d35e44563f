package io.penstock.storage.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.IOUtils;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPSClient;
import org.jspecify.annotations.Nullable;

/** An FTP server, in passive mode; with {@code ftps://}, under explicit TLS. */
final class FtpTree implements SourceFolder, Logins.Dialler<FTPClient> {
  private final Address address;
  private final Access access;
  private final Logins<FTPClient> logins;

  FtpTree(Address address, Access access) {
    this.address = address;
    this.access = access;
    logins = new Logins<>(this, access.timeout());
    access.requireSecure(isSecure(), address.toString(), "Use ftps:// or sftp://.");
  }

  @Override
  public @Nullable Node find(String path) throws IOException {
    return logins
        .call(
            ftp -> {
              if (ftp.changeWorkingDirectory(checked(path))) {
                return Optional.of(new Node(path, null));
              }
              // Only SIZE is exact, and the same on every server.
              String size = ftp.getSize(path);
              return size == null
                  ? Optional.<Node>empty()
                  : Optional.of(fileOf(path, Long.parseLong(size.strip())));
            })
        .orElse(null);
  }

  @Override
  public List<Node> children(String folder) throws IOException {
    String[] names =
        logins.call(
            ftp -> {
              String[] listed =
                  ftp.changeWorkingDirectory(checked(folder)) ? ftp.listNames() : null;
              if (listed == null) {
                throw refusal(ftp);
              }
              return listed;
            });
    List<Node> children = new ArrayList<>();
    for (String listed : names) {
      String name = listed.substring(listed.lastIndexOf('/') + 1);
      if (!name.matches("\\.{0,2}")) {
        Node child = find(SourceFolder.join(folder, name));
        if (child == null) {
          throw new IOException("the server lists " + name + " but will not open it");
        }
        children.add(child);
      }
    }
    return children;
  }

  @Override
  public void close() {
    logins.close();
  }

  @Override
  public FTPClient connect() throws IOException {
    FTPClient ftp = isSecure() ? secureClient() : new FTPClient();
    ftp.setControlEncoding(UTF_8.name());
    ftp.setConnectTimeout(access.timeoutMillis());
    ftp.setDefaultTimeout(access.timeoutMillis());
    ftp.setDataTimeout(access.timeout());
    try {
      ftp.connect(address.host(), address.port(FTP.DEFAULT_PORT));
      if (!ftp.login(
              checked(Objects.requireNonNullElse(address.user(), "anonymous")),
              checked(Objects.requireNonNullElse(address.password(), "")))
          || !ftp.setFileType(FTP.BINARY_FILE_TYPE)) {
        throw refusal(ftp);
      }
      if (ftp instanceof FTPSClient tls) {
        tls.execPBSZ(0);
        tls.execPROT("P");
      }
      ftp.enterLocalPassiveMode();
      return ftp;
    } catch (IOException e) {
      disconnect(ftp);
      throw e;
    }
  }

  @Override
  public void disconnect(FTPClient ftp) {
    IOUtils.closeQuietly(ftp::disconnect);
  }

  private boolean isSecure() {
    return address.scheme().equals("ftps");
  }

  /** The library's own defaults check neither the certificate's issuer nor its name. */
  private static FTPSClient secureClient() throws IOException {
    try {
      FTPSClient ftp = new FTPSClient(SSLContext.getDefault());
      ftp.setEndpointCheckingEnabled(true);
      return ftp;
    } catch (NoSuchAlgorithmException e) {
      throw new IOException("the JVM's TLS settings cannot be used", e);
    }
  }

  private Node fileOf(String path, long size) {
    return new Node(
        path,
        new SourceFile(
            address + path,
            path,
            size,
            "",
            SourceFile.Kind.STREAMED,
            (offset, length) ->
                logins.open(ftp -> retrieve(ftp, path), FTPClient::completePendingCommand)));
  }

  private static InputStream retrieve(FTPClient ftp, String path) throws IOException {
    InputStream in = ftp.retrieveFileStream(path);
    if (in == null) {
      throw refusal(ftp);
    }
    return in;
  }

  /** A line break would start another command. */
  private static String checked(String text) throws IOException {
    if (text.contains("\r") || text.contains("\n")) {
      throw new IOException("FTP cannot send a name that holds a line break");
    }
    return text;
  }

  private static IOException refusal(FTPClient ftp) {
    return new IOException("the server says: " + ftp.getReplyString().strip());
  }
}
