package io.penstock.storage.source;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a path names: itself, all below a folder, or those that match a pattern. */
final class Globs {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final SourceFolder tree;
  private final Consumer<String> notes;
  private final List<SourceFile> found = new ArrayList<>();

  private Globs(SourceFolder tree, Consumer<String> notes) {
    this.tree = tree;
    this.notes = notes;
  }

  /** In the order of their paths. */
  static List<SourceFile> expand(SourceFolder tree, String path, Consumer<String> notes)
      throws IOException {
    Globs globs = new Globs(tree, notes);
    Matcher wildcard = WILDCARD.matcher(path);
    SourceFolder.Node literal = tree.find(path);
    if (literal != null) {
      globs.addAll(literal);
    } else if (wildcard.find()) {
      int slash = path.lastIndexOf('/', wildcard.start());
      SourceFolder.Node base = tree.find(path.substring(0, Math.max(1, slash)));
      if (base != null) {
        globs.match(base, List.of(path.substring(slash + 1).split("/+")));
      }
    }
    globs.found.sort(Comparator.comparing(SourceFile::path));
    return globs.found;
  }

  private void match(SourceFolder.Node node, List<String> parts) throws IOException {
    if (parts.isEmpty()) {
      addAll(node);
    } else if (node.file() == null) {
      String part = parts.get(0);
      List<String> rest = parts.subList(1, parts.size());
      if (part.equals("**")) {
        match(node, rest);
      }
      PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + part);
      for (SourceFolder.Node child : tree.children(node.path())) {
        if (matcher.matches(Path.of(child.name())) && (isHidden(part) || isVisible(child))) {
          match(child, part.equals("**") ? parts : rest);
        }
      }
    }
  }

  private void addAll(SourceFolder.Node node) throws IOException {
    if (node.file() != null) {
      found.add(node.file());
      return;
    }
    for (SourceFolder.Node child : tree.children(node.path())) {
      if (isVisible(child)) {
        addAll(child);
      }
    }
  }

  private boolean isVisible(SourceFolder.Node node) {
    if (node.name().startsWith("_") && !node.name().equals("_SUCCESS")) {
      notes.accept("Skipped " + node.path() + ", as its name starts with an underscore.");
    }
    return !isHidden(node.name());
  }

  /** Lakes keep their markers and unfinished files under such names. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
