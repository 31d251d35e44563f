package io.penstock.stores.iceberg.commit;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table's operations that collect commits on one base, without showing them to the catalog. */
final class Draft implements TableOperations {
  private final TableOperations real;
  private final FileIO files;
  private TableMetadata current;

  Draft(TableOperations real, TableMetadata base, Runnable progress) {
    this.real = real;
    this.files = new ProgressFileIO(real.io(), progress);
    this.current = base;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    current = updated;
  }

  @Override
  public FileIO io() {
    return files;
  }

  @Override
  public EncryptionManager encryption() {
    return real.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return real.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return real.locationProvider();
  }
}
