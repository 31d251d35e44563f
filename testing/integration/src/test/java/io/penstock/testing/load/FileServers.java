package io.penstock.testing.load;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Servers of one folder on the loopback address, all with the same user and password. */
final class FileServers implements AutoCloseable {
  static final String USER = "ann";
  static final String PASSWORD = "s3cr:et";
  static final String LOGIN = USER + ":s3cr%3Aet@";

  private final Path root;
  private final Path keyStore;
  private final List<AutoCloseable> running = new ArrayList<>();
  private final AtomicInteger open = new AtomicInteger();

  /** The most HTTP requests that were being answered at once. */
  final AtomicInteger mostOpen = new AtomicInteger();

  final AtomicInteger rangeRequests = new AtomicInteger();

  /** How many bytes of a whole body HTTP sends before it hangs up. */
  volatile int cutAfter = Integer.MAX_VALUE;

  FileServers(Path root, Path keyStore) {
    this.root = root;
    this.keyStore = keyStore;
  }

  static Path makeKeyStore(Path folder) {
    Path file = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    ChildProcess.start(
            "keytool",
            List.of(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:" + Loopback.HOST,
                "-storepass",
                PASSWORD,
                "-keystore",
                file.toString()),
            folder.resolve("log"),
            "KILL")
        .awaitSuccess();
    return file;
  }

  /** A context that has the servers' key and trusts it. */
  SSLContext tls() throws Exception {
    KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  /**
   * Returns its port. With the query {@code ranges} it serves those, and with {@code to=URL} it
   * redirects.
   */
  int http(boolean secure) throws Exception {
    HttpServer server =
        secure
            ? HttpsServer.create(Loopback.address(0), 0)
            : HttpServer.create(Loopback.address(0), 0);
    if (server instanceof HttpsServer https) {
      https.setHttpsConfigurator(new HttpsConfigurator(tls()));
    }
    server
        .createContext("/", this::serve)
        .setAuthenticator(
            new BasicAuthenticator("files") {
              @Override
              public boolean checkCredentials(String user, String password) {
                return user.equals(USER) && password.equals(PASSWORD);
              }
            });
    ExecutorService threads = Executors.newCachedThreadPool();
    server.setExecutor(threads);
    server.start();
    running.add(() -> server.stop(0));
    running.add(threads::shutdownNow);
    return server.getAddress().getPort();
  }

  /** Returns its port, and lists its key for that and any other port in the file. */
  int sftp(Path knownHosts) throws Exception {
    KeyPair key = KeyPairGenerator.getInstance("EC").generateKeyPair();
    SshServer server = SshServer.setUpDefaultServer();
    server.setHost(Loopback.HOST);
    server.setKeyPairProvider(KeyPairProvider.wrap(key));
    server.setPasswordAuthenticator(
        (user, password, session) -> user.equals(USER) && password.equals(PASSWORD));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.setFileSystemFactory(new VirtualFileSystemFactory(root));
    server.start();
    running.add(() -> server.stop(true));
    Files.writeString(
        knownHosts, Loopback.HOST + " " + PublicKeyEntry.toString(key.getPublic()) + "\n");
    return server.getPort();
  }

  /** Returns its port. It takes TLS if the client asks. */
  int ftp() throws Exception {
    ListenerFactory listener = new ListenerFactory();
    listener.setServerAddress(Loopback.HOST);
    listener.setPort(0);
    SslConfigurationFactory tls = new SslConfigurationFactory();
    tls.setKeystoreFile(keyStore.toFile());
    tls.setKeystorePassword(PASSWORD);
    listener.setSslConfiguration(tls.createSslConfiguration());
    BaseUser user = new BaseUser();
    user.setName(USER);
    user.setPassword(PASSWORD);
    user.setHomeDirectory(root.toString());
    FtpServerFactory factory = new FtpServerFactory();
    factory.addListener("default", listener.createListener());
    factory.getUserManager().save(user);
    FtpServer server = factory.createServer();
    server.start();
    running.add(server::stop);
    return factory.getListener("default").getPort();
  }

  @Override
  public void close() {
    for (AutoCloseable server : running) {
      try {
        server.close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    String query = String.valueOf(exchange.getRequestURI().getQuery());
    Path file = root.resolve(exchange.getRequestURI().getPath().substring(1));
    try (exchange) {
      if (query.startsWith("to=")) {
        exchange.getResponseHeaders().set("Location", query.substring(3));
        exchange.sendResponseHeaders(302, -1);
      } else if (!Files.exists(file)) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        Wait.sleep(Duration.ofMillis(10));
        open.decrementAndGet();
        send(exchange, Files.readAllBytes(file), query.equals("ranges"));
      }
    }
  }

  private void send(HttpExchange exchange, byte[] body, boolean servesRanges) throws IOException {
    Matcher range =
        Pattern.compile("bytes=(\\d+)-(\\d*)")
            .matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Range")));
    exchange.getResponseHeaders().set("ETag", "\"" + Arrays.hashCode(body) + "\"");
    if (servesRanges && range.matches()) {
      rangeRequests.incrementAndGet();
      int from = Integer.parseInt(range.group(1));
      int last = range.group(2).isEmpty() ? body.length - 1 : Integer.parseInt(range.group(2));
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + from + "-" + last + "/" + body.length);
      exchange.sendResponseHeaders(206, last - from + 1);
      exchange.getResponseBody().write(body, from, last - from + 1);
    } else {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body, 0, Math.min(cutAfter, body.length));
      exchange.getResponseBody().flush();
    }
  }
}
