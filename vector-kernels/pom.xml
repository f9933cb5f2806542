<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.octet</groupId>
    <artifactId>octet-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>octet-vector-kernels</artifactId>
  <description>The kernels that use the Vector API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <properties>
    <!-- The release option hides the internal classes that the incubating module extends. -->
    <maven.compiler.release/>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <!-- JDK 17 cannot silence its notice of an incubating module, so warnings cannot be fatal here. -->
    <lint.warnings>-Xlint:-options</lint.warnings>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-modules=jdk.incubator.vector</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
