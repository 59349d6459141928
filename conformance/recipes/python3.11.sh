./configure CC=cc OPT="-DNDEBUG -fwrapv $LEVEL" MODULE_BUILDTYPE=static --without-ensurepip --without-pkg-config
# Link in every module but those that only work as shared libraries.
grep -vE '^(#|xxlimited|_ctypes_test|_test(importmultiple|multiphase|internalcapi))' Modules/Setup.stdlib > Modules/Setup.local
make Makefile
make -j2 python pybuilddir.txt
./python -m test -j2 test_{math,cmath,float,long,int,complex,struct,bytes,unicode,re,dict,set,list,sort,decimal,json} \
    test_{itertools,collections,grammar,generators,array,hashlib,time,strftime,codecs,format,strtod,random} \
    test_{os,thread,mmap,binascii,fcntl,resource,select,pwd,grp}
