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
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-build-steps</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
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
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>pad-kernels</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-cp</argument>
                <classpath/>
                <argument>dev.octet.build.PadKernels</argument>
                <argument>${project.build.outputDirectory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- A JVM has one vector width, so results are checked in three; the JDK emulates what the CPU lacks. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <!-- Waiting for each compilation makes the outcome independent of the machine's load. -->
              <argLine>--add-modules jdk.incubator.vector -Xbatch</argLine>
              <includes combine.self="override">
                <include>**/AllocationTest.java</include>
                <include>**/CompilationTest.java</include>
                <include>**/EnduranceTest.java</include>
                <include>**/GeneratedKernelsTest.java</include>
              </includes>
            </configuration>
          </execution>
          <execution>
            <id>vector-128</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>128</reportNameSuffix>
              <systemPropertyVariables>
                <octet.vectorBits>128</octet.vectorBits>
              </systemPropertyVariables>
              <excludes>
                <exclude>**/AllocationTest.java</exclude>
                <exclude>**/CompilationTest.java</exclude>
                <exclude>**/EnduranceTest.java</exclude>
                <exclude>**/GeneratedKernelsTest.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>vector-256</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>256</reportNameSuffix>
              <systemPropertyVariables>
                <octet.vectorBits>256</octet.vectorBits>
              </systemPropertyVariables>
              <excludes>
                <exclude>**/AllocationTest.java</exclude>
                <exclude>**/CompilationTest.java</exclude>
                <exclude>**/EnduranceTest.java</exclude>
                <exclude>**/GeneratedKernelsTest.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>vector-512</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>512</reportNameSuffix>
              <systemPropertyVariables>
                <octet.vectorBits>512</octet.vectorBits>
              </systemPropertyVariables>
              <excludes>
                <exclude>**/AllocationTest.java</exclude>
                <exclude>**/CompilationTest.java</exclude>
                <exclude>**/EnduranceTest.java</exclude>
                <exclude>**/GeneratedKernelsTest.java</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
