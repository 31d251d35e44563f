package io.penstock.spi.failure;

import com.google.errorprone.annotations.CompileTimeConstant;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Why something failed, in two wordings: one for dead letters and terminals, and one that holds no
 * value of any record, for logs and a task's status. A reason that is printed or joined to a string
 * gives the second.
 *
 * @param redacted may name tables, columns, fields, offsets and sizes, but no value or key
 */
public record Reason(String redacted, String withValues) {
  public static final String HIDDEN = "[hidden]";

  /** A text that holds no value or key of a record, and no message of a server or library. */
  public static Reason plain(String text) {
    return new Reason(text, text);
  }

  /** Fills in each {@code %s}. An argument counts as a record's value unless it is a reason. */
  public static Reason of(@CompileTimeConstant String template, Object... arguments) {
    return new Reason(
        fill(template, arguments, Reason::redacted), fill(template, arguments, Reason::withValues));
  }

  /**
   * The message of a failure. That of a library's exception may quote anything, so it is hidden.
   */
  public static Reason from(Throwable failure) {
    if (failure instanceof PenstockException own) {
      return own.explanation();
    }
    return new Reason(
        Redaction.summarize(failure),
        Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  /** Rewords both forms alike. What is added must hold no value. */
  public Reason map(UnaryOperator<String> rewording) {
    return new Reason(rewording.apply(redacted), rewording.apply(withValues));
  }

  @Override
  public String toString() {
    return redacted;
  }

  private static String fill(String template, Object[] arguments, Function<Reason, String> form) {
    return template.formatted(
        Arrays.stream(arguments)
            .map(part -> part instanceof Reason r ? r : new Reason(HIDDEN, String.valueOf(part)))
            .map(form)
            .toArray());
  }
}
