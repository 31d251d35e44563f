import com.adobe.testing.s3mock.S3MockApplication;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.catalina.connector.Connector;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory;

/** Runs from source, given Spring's settings, until it is killed. */
class LoopbackS3Mock {
  public static void main(String[] arguments) {
    new SpringApplicationBuilder(S3MockApplication.class)
        .initializers(
            context -> {
              context.getBeanFactory().addBeanPostProcessor(new Binder());
              context.getBeanFactory().registerSingleton("oneAtATime", oneAtATime());
              context.getBeanFactory().registerSingleton("guard", guard());
            })
        .run(arguments);
  }

  /** S3's requests are atomic, conditional ones included. S3Mock's are so only if they take turns. */
  private static Filter oneAtATime() {
    Map<String, Object> buckets = new ConcurrentHashMap<>();
    return (request, response, chain) -> {
      String bucket = (((HttpServletRequest) request).getRequestURI() + "/").split("/", -1)[1];
      synchronized (buckets.computeIfAbsent(bucket, name -> new Object())) {
        chain.doFilter(request, response);
      }
    };
  }

  /** The objects in a bucket whose name begins with "guarded" need the access key "vended". */
  private static Filter guard() {
    return (request, response, chain) -> {
      HttpServletRequest http = (HttpServletRequest) request;
      if (http.getRequestURI().matches("/guarded[^/]*/.+")
          && !String.valueOf(http.getHeader("Authorization")).contains("Credential=vended/")) {
        request.getInputStream().readAllBytes();
        ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.getWriter().write("<Error><Code>AccessDenied</Code></Error>");
      } else {
        chain.doFilter(request, response);
      }
    };
  }

  /** No setting keeps S3Mock's second connector from listening on every address. */
  private static final class Binder implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (bean instanceof TomcatServletWebServerFactory factory) {
        for (Connector connector : factory.getAdditionalTomcatConnectors()) {
          connector.setProperty("address", "127.0.0.1");
        }
      }
      return bean;
    }
  }
}
