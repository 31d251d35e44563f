package io.penstock.testing.driver;

import io.penstock.spi.metrics.TaskId;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The metrics of a driven connector's first task, as JMX shows them. */
public record Bean(ObjectName name) {
  public static Bean of(String type, String connector) {
    return new Bean(new TaskId(connector, 0).objectName(type));
  }

  public boolean exists() {
    return ManagementFactory.getPlatformMBeanServer().isRegistered(name);
  }

  public long count(String attribute) {
    return (Long) get(attribute);
  }

  public double seconds(String attribute) {
    return (Double) get(attribute);
  }

  public Object get(String attribute) {
    try {
      return ManagementFactory.getPlatformMBeanServer().getAttribute(name, attribute);
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
