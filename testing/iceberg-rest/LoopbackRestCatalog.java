import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.util.PropertyUtil;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;

/**
 * Runs from source, given a folder and a port, until it is killed. For each file NAME.properties in
 * the folder, Iceberg's own servlet serves a catalog under /NAME, which it keeps in SQLite.
 */
class LoopbackRestCatalog extends HttpServlet {
  private final Map<String, RESTCatalogServlet> catalogs = new ConcurrentHashMap<>();
  private final Path folder;

  LoopbackRestCatalog(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] arguments) throws Exception {
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new LoopbackRestCatalog(Path.of(arguments[0])), "/*");
    Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])));
    // A table's name is part of the path, and may have any character in it.
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    server
        .getConnectors()[0]
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .setUriCompliance(UriCompliance.UNSAFE);
    server.setHandler(context);
    server.start();
    server.join();
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws ServletException, IOException {
    String[] parts = request.getRequestURI().split("/", 3);
    HttpServletRequest withoutName =
        new HttpServletRequestWrapper(request) {
          @Override
          public String getRequestURI() {
            return "/" + parts[2];
          }
        };
    // The servlet leaves the character set to its container.
    request.setCharacterEncoding("UTF-8");
    catalogs.computeIfAbsent(parts[1], this::open).service(withoutName, response);
  }

  private RESTCatalogServlet open(String name) {
    Properties file = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve(name + ".properties"))) {
      file.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> settings = new HashMap<>();
    file.stringPropertyNames().forEach(key -> settings.put(key, file.getProperty(key)));
    settings.put("uri", "jdbc:sqlite:" + folder.resolve(name + ".db") + "?synchronous=OFF");
    settings.put("clients", "1");
    settings.put("jdbc.schema-version", "V1");
    JdbcCatalog catalog =
        new JdbcCatalog(settings.containsKey("io-impl") ? null : any -> new LocalFiles(), null, true);
    catalog.initialize(name, settings);
    return new RESTCatalogServlet(
        settings.containsKey("client-secret")
            ? new Guarded(catalog, settings)
            : new RESTCatalogAdapter(catalog));
  }

  /** Iceberg's adapter gives a token to anyone, never asks for it, and vends no credentials. */
  private static final class Guarded extends RESTCatalogAdapter {
    private final Map<String, String> settings;

    Guarded(JdbcCatalog catalog, Map<String, String> settings) {
      super(catalog);
      this.settings = settings;
    }

    @Override
    protected <T extends RESTResponse> T execute(
        HTTPRequest request,
        Class<T> type,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> responseHeaders) {
      if (request.path().endsWith("oauth/tokens") ? !hasSecret(request) : !hasToken(request)) {
        errors.accept(
            ErrorResponse.builder()
                .responseCode(HttpServletResponse.SC_UNAUTHORIZED)
                .withType("NotAuthorizedException")
                .withMessage("The client's secret or token is wrong")
                .build());
        throw new NotAuthorizedException("Refused");
      }
      T response = super.execute(request, type, errors, responseHeaders);
      return response instanceof LoadTableResponse table ? type.cast(vend(table)) : response;
    }

    private boolean hasSecret(HTTPRequest request) {
      return settings.get("client-secret").equals(((Map<?, ?>) request.body()).get("client_secret"));
    }

    private static boolean hasToken(HTTPRequest request) {
      return request.headers().entries("Authorization").stream()
          .anyMatch(header -> header.value().startsWith("Bearer client-credentials-token:"));
    }

    private LoadTableResponse vend(LoadTableResponse table) {
      return LoadTableResponse.builder()
          .withTableMetadata(table.tableMetadata())
          .addCredential(
              ImmutableCredential.builder()
                  .prefix(table.tableMetadata().location())
                  .config(PropertyUtil.propertiesWithPrefix(settings, "vended."))
                  .build())
          .build();
    }
  }

  /** Spares the server Hadoop, through which Iceberg would reach a disk. */
  private static final class LocalFiles implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return org.apache.iceberg.Files.localInput(file(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return org.apache.iceberg.Files.localOutput(file(location));
    }

    @Override
    public void deleteFile(String location) {
      file(location).delete();
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }

    private static File file(String location) {
      return new File(location.replaceFirst("^file:", ""));
    }
  }
}
