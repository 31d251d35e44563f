package io.penstock.spi.format.schema;

import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema of any format, made ready for reading values. Types may refer to each other in circles.
 * Once compiled they do not change, so threads can share them.
 */
public final class SourceType {
  /** How a value is laid out, whatever it stands for. */
  public enum Form {
    NULL,
    BOOLEAN,
    INT8,
    INT16,
    INT32,
    INT64,
    FLOAT32,
    FLOAT64,
    STRING,
    BYTES,
    FIXED,
    /** One of the names. */
    ENUM,
    /** The child is the element. */
    ARRAY,
    /** The children are the key and the value. */
    MAP,
    /** A name and a child for each field. */
    STRUCT,
    /** A name and a child for each branch. */
    UNION;

    /**
     * Connect's converters write its narrower integers as 32 bits, and name their own type beside.
     */
    public static Form ofInt(String connectType) {
      return switch (connectType) {
        case "int8" -> INT8;
        case "int16" -> INT16;
        default -> INT32;
      };
    }
  }

  /**
   * One level of a format's own schema.
   *
   * @param size the length of a FIXED
   * @param fallback the default, in whatever form the format's reader wants it
   */
  public record Level<S>(
      Form form,
      boolean optional,
      @Nullable LogicalType logical,
      List<String> names,
      List<S> children,
      int size,
      @Nullable Object fallback) {}

  private final Form form;
  private final boolean optional;
  private final @Nullable LogicalType logical;
  private final List<String> names;
  private final byte[][] utf8Names;
  private final SourceType[] children;
  private final int nameBytes;
  private final int size;
  private final @Nullable Object fallback;
  private int objectBranches;
  private int valueBranches;

  private SourceType(Level<?> level) {
    form = level.form();
    optional = level.optional();
    logical = level.logical();
    names = level.names();
    utf8Names = names.stream().map(n -> n.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    nameBytes = Stream.of(utf8Names).mapToInt(name -> name.length).sum();
    children = new SourceType[level.children().size()];
    size = level.size();
    fallback = level.fallback();
  }

  /** Compiles all that a schema reaches, without recursion, so no schema can exhaust the stack. */
  public static <S> SourceType compile(S root, Function<S, Level<S>> describe) {
    record Unlinked<S>(SourceType type, List<S> children) {}
    IdentityHashMap<S, SourceType> known = new IdentityHashMap<>();
    Deque<Unlinked<S>> unlinked = new ArrayDeque<>();
    Function<S, SourceType> start =
        schema -> {
          Level<S> level = describe.apply(schema);
          SourceType type = new SourceType(level);
          unlinked.add(new Unlinked<>(type, level.children()));
          return type;
        };
    SourceType compiled = known.computeIfAbsent(root, start);
    while (!unlinked.isEmpty()) {
      Unlinked<S> next = unlinked.remove();
      for (int i = 0; i < next.children().size(); i++) {
        next.type().link(i, known.computeIfAbsent(next.children().get(i), start));
      }
    }
    return compiled;
  }

  public Form form() {
    return form;
  }

  public boolean isOptional() {
    return optional;
  }

  public @Nullable LogicalType logical() {
    return logical;
  }

  public List<String> names() {
    return names;
  }

  /** Sets a name as TEXT. */
  public void name(int index, Value into) {
    into.setSlice(ValueKind.TEXT, utf8Names[index]);
  }

  /** The length of all names together. */
  public int nameBytes() {
    return nameBytes;
  }

  public int childCount() {
    return children.length;
  }

  public SourceType child(int index) {
    return children[index];
  }

  public int size() {
    return size;
  }

  public @Nullable Object fallback() {
    return fallback;
  }

  /** Whether a union has several branches besides null, and so is declared as JSON. */
  public boolean isMixed() {
    return valueBranches > 1;
  }

  /** Whether a union's branch is a record that only its name tells from another branch. */
  public boolean needsTag(int branch) {
    return objectBranches > 1 && children[branch].form == Form.STRUCT;
  }

  private void link(int index, SourceType child) {
    children[index] = child;
    valueBranches += child.form == Form.NULL ? 0 : 1;
    objectBranches += child.form == Form.STRUCT || child.form == Form.MAP ? 1 : 0;
  }
}
