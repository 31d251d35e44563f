package io.penstock.spi.row;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a row, in the source's order. Plans are cached by a shape's identity, so a format
 * must hand out the same instance for as long as the fields stay the same.
 */
public final class Shape {
  /** A record with more fields than this is refused. */
  public static final int MAX_FIELDS = 4096;

  private final List<String> names;
  private final Map<String, Field> declarations;
  private final List<String> key;
  private final boolean declared;
  private boolean untyped;

  /**
   * A shape whose rows have every field that has a type.
   *
   * @param declaredFields those of the fields whose types are known
   * @param key the fields that identify the row, or none to leave that to the table
   */
  public Shape(List<String> names, List<Field> declaredFields, List<String> key) {
    this(names, declaredFields, key, true);
  }

  /** Unless {@code typedFieldsArePresent}, rows may lack even a field whose type is known. */
  public Shape(
      List<String> names,
      List<Field> declaredFields,
      List<String> key,
      boolean typedFieldsArePresent) {
    this.names = List.copyOf(names);
    this.declarations =
        declaredFields.stream()
            .collect(Collectors.toMap(Field::name, f -> f, (first, next) -> first));
    this.key = List.copyOf(key);
    this.declared =
        typedFieldsArePresent && !names.isEmpty() && declarations.keySet().containsAll(names);
  }

  /** The shape of records with a schema: every row has every field. */
  public static Shape declared(List<Field> fields) {
    return new Shape(fields.stream().map(Field::name).toList(), fields, List.of());
  }

  /** The shape of records without a schema: any field may be absent, or hold anything. */
  public static Shape undeclared(List<String> names) {
    return new Shape(names, List.of(), List.of());
  }

  /** The same for a source that has no types at all, such as CSV. */
  public static Shape untyped(List<String> names) {
    return undeclared(names).typedLike(true);
  }

  /** A copy whose undeclared fields are untyped, if those of the other shape are. */
  public Shape typedLike(Shape source) {
    return typedLike(source.untyped);
  }

  private Shape typedLike(boolean isUntyped) {
    Shape copy = new Shape(names, List.copyOf(declarations.values()), key, declared);
    copy.untyped = isUntyped;
    return copy;
  }

  public boolean isUntyped() {
    return untyped;
  }

  public Typing typingOf(int field) {
    return declaration(field) != null ? Typing.SCHEMA : untyped ? Typing.NONE : Typing.VALUES;
  }

  /** The fault of having more than {@link #MAX_FIELDS}. */
  public static BadRowException tooWide() {
    return new BadRowException("the record has more than " + MAX_FIELDS + " fields");
  }

  public int size() {
    return names.size();
  }

  public List<String> names() {
    return names;
  }

  public List<String> key() {
    return key;
  }

  public boolean isDeclared() {
    return declared;
  }

  /** The name, type and nullability of a field of a declared shape. */
  public Field field(int index) {
    return Objects.requireNonNull(declaration(index));
  }

  /** The same for any shape; null if the field has no declared type. */
  public @Nullable Field declaration(int index) {
    return declarations.get(names.get(index));
  }
}
