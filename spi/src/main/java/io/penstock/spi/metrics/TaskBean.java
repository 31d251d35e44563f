package io.penstock.spi.metrics;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's metrics in JMX. They cost nothing until somebody asks for them. */
public final class TaskBean<S> implements DynamicMBean, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskBean.class);

  /** A task that is slow to stop can outlive the start of its successor, which takes its name. */
  private static final Map<ObjectName, TaskBean<?>> OWNERS = new HashMap<>();

  private final ObjectName name;
  private final Map<String, Metric<S>> metrics = new LinkedHashMap<>();
  private final Supplier<S> reader;

  private TaskBean(ObjectName name, List<Metric<S>> metrics, Supplier<S> reader) {
    this.name = name;
    this.reader = reader;
    metrics.forEach(metric -> this.metrics.put(metric.name(), metric));
  }

  /** Shows the metrics until it is closed. If JMX refuses, the task goes on without them. */
  public static <S> TaskBean<S> register(
      String type, TaskId id, List<Metric<S>> metrics, Supplier<S> reader) {
    TaskBean<S> bean = new TaskBean<>(id.objectName(type), metrics, reader);
    synchronized (OWNERS) {
      try {
        bean.vacateName();
        ManagementFactory.getPlatformMBeanServer().registerMBean(bean, bean.name);
        OWNERS.put(bean.name, bean);
      } catch (JMException e) {
        LOG.warn("The metrics {} could not be registered", bean.name, e);
      }
    }
    return bean;
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          vacateName();
        }
      } catch (JMException e) {
        LOG.warn("The metrics {} could not be removed", name, e);
      }
    }
  }

  @Override
  public Object getAttribute(String attribute) throws AttributeNotFoundException {
    Metric<S> metric = metrics.get(attribute);
    if (metric == null) {
      throw new AttributeNotFoundException(attribute);
    }
    return metric.value().apply(reader.get());
  }

  /** All from one reading, so that they agree. */
  @Override
  public AttributeList getAttributes(String[] attributes) {
    S reading = reader.get();
    AttributeList values = new AttributeList();
    for (String attribute : attributes) {
      Metric<S> metric = metrics.get(attribute);
      if (metric != null) {
        values.add(new Attribute(attribute, metric.value().apply(reading)));
      }
    }
    return values;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException("Metrics cannot be set");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String action, Object[] arguments, String[] signature)
      throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(action));
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] attributes =
        metrics.values().stream()
            .map(
                metric ->
                    new MBeanAttributeInfo(
                        metric.name(),
                        metric.type().getName(),
                        metric.description(),
                        true,
                        false,
                        false))
            .toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(getClass().getName(), "A Penstock task", attributes, null, null, null);
  }

  private void vacateName() throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    if (server.isRegistered(name)) {
      server.unregisterMBean(name);
    }
  }
}
