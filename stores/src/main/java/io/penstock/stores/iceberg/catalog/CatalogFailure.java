package io.penstock.stores.iceberg.catalog;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.PenstockException;
import io.penstock.spi.failure.Secrets;
import io.penstock.storage.filesystem.StorageFailure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Tells what only the user can fix from what may pass, and keeps secrets out of both. */
final class CatalogFailure {
  private static final int MOST_CAUSES = 8;
  private static final Set<String> AWS_REFUSALS =
      Set.of(
          "AccessDenied",
          "AccessDeniedException",
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "NoSuchBucket",
          "UnrecognizedClientException",
          "InvalidInputException");

  private static final Pattern REFUSED_STATUS = Pattern.compile("\\(code: 40[013]\\b");

  private final List<String> secrets;

  CatalogFailure(List<String> secrets) {
    this.secrets = secrets;
  }

  /**
   * While logging in, a refused token or a bad or missing argument means that a setting is wrong.
   */
  RuntimeException atLogin(RuntimeException failure) {
    if (failure instanceof NotAuthorizedException
        || failure instanceof NullPointerException
        || isInvalid(failure)
        || isRefusedToken(failure)
        || failure instanceof NoSuchWarehouseException
        || isRefusal(failure)) {
      return FatalException.ofSetting(
          CatalogSettings.NAME,
          "The catalog cannot be opened: "
              + describe(failure)
              + ". Check the settings that start with "
              + CatalogSettings.PREFIX);
    }
    return of(failure);
  }

  /** A token that is refused later may have expired, and the retry logs in again. */
  RuntimeException of(Exception failure) {
    if (failure instanceof PenstockException own) {
      return own;
    }
    Throwable cause = isClean(failure) ? failure : null;
    if (isInvalid(failure)) {
      return new FatalException(
          StorageFailure.withPath(
              "Iceberg cannot use the table: "
                  + describe(failure)
                  + ". Check its name, its location and its properties."),
          cause);
    }
    return isRefusal(failure)
        ? new FatalException(
            StorageFailure.withPath(
                "The catalog or its storage refused a request: "
                    + describe(failure)
                    + ". Check the credentials, the grants and the table's name."),
            cause)
        : new OutageException(
            StorageFailure.withPath("The catalog or its storage failed: " + describe(failure)),
            cause);
  }

  /** The library has only a message for a refusal whose body is not in OAuth's own format. */
  private static boolean isRefusedToken(Throwable failure) {
    return failure instanceof RESTException
        && REFUSED_STATUS.matcher(String.valueOf(failure.getMessage())).find();
  }

  /** The library's checks of its arguments fail in the same way however often they are tried. */
  private static boolean isInvalid(Throwable failure) {
    return failure instanceof IllegalArgumentException
        || failure instanceof UnsupportedOperationException
        || causesOf(failure)
            .anyMatch(
                cause -> cause.getClass().getSimpleName().equals("UnsupportedFileSystemException"));
  }

  private static boolean isRefusal(Throwable failure) {
    return causesOf(failure)
        .anyMatch(
            cause ->
                cause instanceof ForbiddenException
                    || cause instanceof BadRequestException
                    || cause instanceof AccessDeniedException
                    || (cause instanceof SQLException sql && isRefusal(sql))
                    || (cause instanceof AwsServiceException aws
                        && aws.awsErrorDetails() != null
                        && AWS_REFUSALS.contains(
                            String.valueOf(aws.awsErrorDetails().errorCode()))));
  }

  /** A wrong login, a missing database or a missing grant. */
  private static boolean isRefusal(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("28...|3D000|42501");
  }

  private String describe(Throwable failure) {
    List<String> parts = new ArrayList<>();
    causesOf(failure)
        .map(cause -> Objects.requireNonNullElse(cause.getMessage(), cause.toString()))
        .forEach(
            message -> {
              if (parts.stream().noneMatch(earlier -> earlier.contains(message))) {
                parts.add(message);
              }
            });
    return hide(String.join(": ", parts));
  }

  private boolean isClean(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return hide(trace.toString()).equals(trace.toString());
  }

  private String hide(String text) {
    String hidden = Secrets.hide(text);
    for (String secret : secrets) {
      hidden = hidden.replace(secret, "[hidden]");
    }
    return hidden;
  }

  private static Stream<Throwable> causesOf(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }
}
