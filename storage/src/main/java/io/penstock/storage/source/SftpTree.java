package io.penstock.storage.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An SFTP server, whose key must be among the known hosts. */
final class SftpTree implements SourceFolder, Logins.Dialler<ChannelSftp> {
  private static final int PORT = 22;
  private static final int REQUESTS_IN_FLIGHT = 64;

  private final Address address;
  private final Access access;
  private final Logins<ChannelSftp> logins;

  SftpTree(Address address, Access access) {
    this.address = address;
    this.access = access;
    logins = new Logins<>(this, access.timeout());
  }

  @Override
  public @Nullable Node find(String path) throws IOException {
    return logins
        .call(
            sftp -> {
              try {
                return Optional.of(nodeOf(path, sftp.stat(literal(path))));
              } catch (SftpException e) {
                if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                  throw failure(e);
                }
                return Optional.<Node>empty();
              }
            })
        .orElse(null);
  }

  @Override
  public List<Node> children(String folder) throws IOException {
    return logins.call(
        sftp -> {
          try {
            List<Node> children = new ArrayList<>();
            for (ChannelSftp.LsEntry entry : sftp.ls(literal(folder))) {
              String path = SourceFolder.join(folder, entry.getFilename());
              if (!entry.getFilename().matches("\\.\\.?")) {
                children.add(
                    nodeOf(
                        path,
                        entry.getAttrs().isLink() ? sftp.stat(literal(path)) : entry.getAttrs()));
              }
            }
            return children;
          } catch (SftpException e) {
            throw failure(e);
          }
        });
  }

  @Override
  public void close() {
    logins.close();
  }

  @Override
  public ChannelSftp connect() throws IOException {
    Session session = null;
    try {
      JSch ssh = new JSch();
      ssh.setKnownHosts(access.knownHosts().toString());
      if (access.identity() != null) {
        ssh.addIdentity(access.identity().toString(), passwordBytes());
      }
      session = ssh.getSession(address.user(), address.host(), address.port(PORT));
      session.setConfig("StrictHostKeyChecking", "yes");
      session.setPassword(passwordBytes());
      session.setDaemonThread(true);
      session.connect(access.timeoutMillis());
      ChannelSftp sftp = (ChannelSftp) session.openChannel("sftp");
      sftp.setBulkRequests(REQUESTS_IN_FLIGHT);
      sftp.connect(access.timeoutMillis());
      return sftp;
    } catch (JSchException e) {
      if (session != null) {
        session.disconnect();
      }
      throw new IOException(
          e instanceof JSchHostKeyException
              ? "the server's key is not the one in "
                  + access.knownHosts()
                  + ". Check it and add it there, as ssh does, or give --known-hosts"
              : e.getMessage(),
          e);
    }
  }

  @Override
  public void disconnect(ChannelSftp sftp) {
    try {
      sftp.getSession().disconnect();
    } catch (JSchException alreadyDown) {
      sftp.disconnect();
    }
  }

  private byte @Nullable [] passwordBytes() {
    return address.password() == null ? null : address.password().getBytes(UTF_8);
  }

  private Node nodeOf(String path, SftpATTRS attributes) {
    return new Node(
        path,
        attributes.isDir()
            ? null
            : new SourceFile(
                address + path,
                path,
                attributes.getSize(),
                "",
                SourceFile.Kind.STREAMED,
                (offset, length) -> open(path)));
  }

  private InputStream open(String path) throws IOException {
    return logins.open(
        sftp -> {
          try {
            return sftp.get(literal(path));
          } catch (SftpException e) {
            throw failure(e);
          }
        },
        ChannelSftp::isConnected);
  }

  /** The library reads every path as a pattern. */
  private static String literal(String path) {
    return path.replaceAll("[\\\\*?]", "\\\\$0");
  }

  private static IOException failure(SftpException e) {
    return new IOException(e.getMessage(), e);
  }
}
