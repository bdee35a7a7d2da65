# The steps by which a process gives up rights: mounts, capabilities, Landlock and seccomp.

# Makes the mounts that would be too many for bubblewrap, whose time grows with their square.
# A folder cannot be renamed while it is a mount point, even under another mount, which is what a pin is for.
sub mount_protected_paths {
  my @roots = values_of( \%plan, 'pinned-root' ) or return;
  my ( $clone_tree, $from_fd, $whole_tree ) = ( 1 | 0x8000 | $O_CLOEXEC, 4, 0x1000 | 0x8000 );
  sys( unshare => 0x20000 ) == 0 or fail('cannot create a mount namespace');
  my @trees = map { sys( open_tree => $AT_FDCWD, $_, $clone_tree ) } @roots;
  for my $path ( values_of( \%plan, 'pin' ) ) {
    sys( mount => 'tmpfs', $path, 'tmpfs', 0, 0 ) == 0 or !-d $path or fail("cannot pin $path");
  }
  for my $root (@roots) {
    my $tree = shift @trees;
    sys( move_mount => $tree, '', $AT_FDCWD, $root, $from_fd ) == 0 or fail("cannot mount $root");
    sys( close => $tree );
  }
  for my $path ( values_of( \%plan, 'protect' ) ) {
    my $tree = sys( open_tree => $AT_FDCWD, $path, $clone_tree );
    sys( mount_setattr => $tree, '', $whole_tree, pack( 'Q4', 1, 0, 0, 0 ), 32 ) == 0
      and sys( move_mount => $tree, '', $AT_FDCWD, $path, $from_fd ) == 0
      or fail("cannot protect $path");
    sys( close => $tree );
  }
  # The working folder still lies in the mount that has just been covered.
  chdir readlink '/proc/self/cwd' or fail('cannot enter the working folder');
}

# Root keeps CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER, to work in a checkout that another user owns.
sub drop_privileges {
  sys( prctl => $PR_SET_NO_NEW_PRIVS, 1 ) == 0 or fail('cannot give up new privileges');
  my ( $header, $held ) = ( pack( 'Ll', 0x20080522, 0 ), "\0" x 24 );
  syscall $call{capget}, $header, $held;
  my $kept = $< == 0 ? unpack( 'L', $held ) & 0b1011 : 0;
  sys( capset => $header, pack( 'L6', $kept, $kept, 0, 0, 0, 0 ) ) == 0 or fail('cannot drop capabilities');
}

sub landlock_abi { return sys( landlock_create_ruleset => 0, 0, 1 ) }

my ( $READ_RIGHTS, $FILE_RIGHTS, $REFER_RIGHT ) = ( 0b1101, 0xc007, 0x2000 );

# Each rule is a path and its rights. A path that has gone in the meantime needs no rule.
sub landlock {
  my ( $files, $network, $scopes, @rules ) = @_;
  my $ruleset = sys( landlock_create_ruleset => pack( 'Q3', $files, $network, $scopes ), 24, 0 );
  $ruleset >= 0 or fail('cannot create a Landlock ruleset');
  while ( my ( $path, $rights ) = splice @rules, 0, 2 ) {
    my $fd = sys( openat => $AT_FDCWD, $path, $O_PATH | $call{O_NOFOLLOW} );
    next if $fd < 0;
    sys( landlock_add_rule => $ruleset, 1, pack( 'Ql', $rights & $files, $fd ) ) == 0
      or sys( landlock_add_rule => $ruleset, 1, pack( 'Ql', $rights & $files & $FILE_RIGHTS, $fd ) );
    sys( close => $fd );
  }
  sys( landlock_restrict_self => $ruleset, 0 ) == 0 or fail('cannot enter the Landlock ruleset');
  sys( close => $ruleset );
}

# Landlock keeps a process from tracing, or looking through /proc into, any process outside its ruleset.
# This ruleset is there for that alone. With `scope-signals` it also keeps signals in.
sub isolate_from_other_processes {
  my $abi = landlock_abi();
  return if !setting('isolate') || $abi < 2;
  landlock( $REFER_RIGHT, 0, setting('scope-signals') && $abi >= 6 ? 2 : 0, '/', $REFER_RIGHT );
}

# Confines one command under the Landlock back end. It makes no TCP connection itself: see sockets.pl.
sub restrict_files {
  my ($request) = @_;
  my @writable = values_of( $request, 'write' ) or return;
  my $abi      = landlock_abi();
  my $all      = $abi >= 5 ? 0xffff : $abi >= 3 ? 0x7fff : $abi == 2 ? 0x3fff : 0x1fff;
  my $connect  = $abi >= 4 && setting('filter') ? 2 : 0;
  landlock( $all, $connect, 0, ( map { $_, $READ_RIGHTS } values_of( $request, 'read' ) ), map { $_, $all } @writable );
}

sub install_filter {
  my ( $hex, $flags ) = @_;
  my $program = pack 'H*', $hex;
  return sys( seccomp => 1, $flags, pack( 'S x6 P', length($program) / 8, $program ) );
}

# Gives this process, and all that it will start, a limit on file locks that serves as a name. Linux ignores the
# limit, anyone can read it in /proc, and the filter keeps it from being changed.
sub take_tag {
  my ($tag) = @_;
  sys( prlimit64 => 0, 10, pack( 'QQ', $tag, $tag ), 0 );
  install_filter( setting('tag-filter'), 0 ) == 0 or fail('cannot install a seccomp filter');
}
