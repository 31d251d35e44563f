package io.penstock.stores.mariadb;

import io.penstock.stores.sql.SqlConnection;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.export.Prepare;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.util.constants.Capabilities;

/** Commands of the protocol that JDBC has no call for. */
final class RawCommands {
  private final Connection connection;

  /** While it is held, the driver aborts by killing the statement instead of writing into ours. */
  private final Lock lock;

  RawCommands(SqlConnection connection) throws SQLException {
    this.connection = connection.jdbc().unwrap(Connection.class);
    try {
      Method getLock = Connection.class.getDeclaredMethod("getLock");
      getLock.setAccessible(true);
      lock = (Lock) getLock.invoke(this.connection);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the MariaDB driver that Penstock comes with", e);
    }
  }

  /** Whether the server, any proxy before it, and the URL all allow bulk commands. */
  boolean allowsBulk() {
    return connection.getContext().hasClientCapability(Capabilities.STMT_BULK_OPERATIONS);
  }

  Completion execute(ClientMessage command) throws SQLException {
    lock.lock();
    try {
      return connection.getClient().execute(command, false).get(0);
    } finally {
      lock.unlock();
    }
  }

  /** Of the last command. */
  boolean hasWarnings() {
    return connection.getContext().getWarning() != 0;
  }

  void close(Prepare statement) throws SQLException {
    lock.lock();
    try {
      statement.close(connection.getClient());
    } finally {
      lock.unlock();
    }
  }
}
