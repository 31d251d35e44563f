package io.penstock.spi.metrics;

import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** Whose figures these are: a connector's task, or a command's only one. */
public record TaskId(String name, int number) {
  /** The name of its bean of that type. */
  public ObjectName objectName(String type) {
    String connector = name.matches("[\\w.-]+") ? name : ObjectName.quote(name);
    try {
      return new ObjectName(
          "io.penstock:type=" + type + ",connector=" + connector + ",task=" + number);
    } catch (MalformedObjectNameException e) {
      throw new IllegalArgumentException(e);
    }
  }

  @Override
  public String toString() {
    return name + "-" + number;
  }
}
